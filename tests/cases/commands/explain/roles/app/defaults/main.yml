port: 1024
