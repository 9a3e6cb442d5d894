- hosts: all
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - get_url: {url: "http://localhost:8000/file.txt", dest: "{{ item }}"}
      check_mode: true
      loop: [/opt/unborn, /opt/file]
    - get_url: "{{ {'url': 'http://localhost:8000/file.txt', 'dest': '/opt/refused'} | combine(item) }}"
      loop:
        - {checksum: "sha1:{{ '0' * 40 }}"}
        - {url: "http://localhost:8000/named", checksum: "sha256:http://localhost:8000/sums"}
        - {url: "http://localhost:8000/short"}
        - {url: "https://localhost:8443/file.txt"}
        - {dest: /nowhere/file}
        - {tmp_dest: /nowhere}
    - get_url: {url: "{{ item }}", dest: /opt/trusted}
      environment: {SSL_CERT_FILE: /srv/server.pem}
      loop: ["https://127.0.0.1:8443/file.txt", "https://localhost:8443/file.txt"]
    - get_url: {url: "file:///etc/hostname", dest: /opt/local}
    - uri: "{{ item }}"
      loop:
        - {url: "https://localhost:8443/"}
        - {url: "https://localhost:8443/", ca_path: /srv/client.pem}
        - {url: "https://localhost:8444/", ca_path: /srv/server.pem}
        - {url: "http://localhost:8000/basic", user: me, password: wrong}
        - {url: "http://localhost:8000/redirect?to=file:///etc/hostname"}
        - {url: "http://localhost:8000/", headers: {X-Test: "a\r\nX-Other: b"}}
        - {url: "http://localhost:8000/", method: POST, src: nosuch.txt}
        - {url: localhost}
      register: refused
    - debug: {msg: "{{ 'CERTIFICATE_VERIFY_FAILED' in refused.results[0].msg }}"}
