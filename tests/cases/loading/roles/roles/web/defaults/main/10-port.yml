port: 80
tls: false
