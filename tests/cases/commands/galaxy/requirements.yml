roles:
  - {src: local.tar.gz, name: packed, version: "1.0"}
collections:
  - {name: ./acme-tools-1.0.0.tar.gz, type: file}
