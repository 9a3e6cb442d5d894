tls: true
