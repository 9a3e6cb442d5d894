- hosts: all
  become: true
  gather_facts: false
  ignore_errors: true
  vars:
    base: http://localhost:8000
  tasks:
    - name: Check mode
      uri: {url: "{{ base }}"}
      check_mode: true
    - name: Bodies
      uri: "{{ {'url': base ~ '/echo', 'method': 'POST'} | combine(item) }}"
      loop:
        - {}
        - {method: purge, headers: {X-Test: 3, Host: shop.test}, http_agent: agent, force: true}
        - {method: GET, body: text}
        - {body_format: json, body: {a: [1, é, null]}}
        - {body_format: json, body: '{"a":1}', headers: {content-type: application/x+json}}
        - {body_format: form-urlencoded, body: {a: b c&, list: [1, 2], none: null}}
        - {body_format: form-urlencoded, body: [[a, 1], [a, true]]}
        - {method: PUT, src: upload.txt}
        - {method: PUT, src: /etc/hostname, remote_src: true}
        - body_format: form-multipart
          body: {z: text, file: {filename: upload.txt}, given: {content: inline, filename: a.bin, mime_type: a/b}}
    - name: Redirects
      uri: "{{ item | combine({'url': base ~ '/redirect?' ~ item.url}) }}"
      loop:
        - {url: to=echo, headers: {Authorization: mine, X-Test: kept}}
        - {url: to=/echo, headers: {X-Test: dropped}, unredirected_headers: [x-test]}
        - {url: to=/echo, follow_redirects: none, status_code: 302}
        - {url: to=/echo, method: POST}
        - {url: to=/echo, method: POST, body: lost, follow_redirects: all}
        - {url: to=/echo&status=307, method: PUT, body: kept, follow_redirects: all}
        - {url: "to=https://localhost:8443/echo", validate_certs: false}
    - name: Authentication
      uri: "{{ item | combine({'url': base ~ item.url}) }}"
      loop:
        - {url: /basic}
        - {url: /basic, user: me, password: s3cret}
        - {url: /echo, user: me, password: s3cret}
        - {url: /echo, user: me, password: s3cret, force_basic_auth: true}
        - {url: /digest, user: me, password: s3cret}
    - name: netrc
      uri: {url: "{{ base }}/basic"}
      environment: {NETRC: /srv/netrc}
    - name: Contents
      uri: {url: "{{ base }}/{{ item }}", return_content: true}
      loop: [gzip, latin, "status?is=500"]
    - name: An error that is expected
      uri: {url: "{{ base }}/{{ item[0] }}", status_code: [401, 404], return_content: "{{ item[1] }}"}
      loop: [["status?is=404", false], ["status?is=404", true], [basic, false]]
    - name: Other ways there
      uri: "{{ item }}"
      environment: {http_proxy: "http://127.0.0.1:8001", no_proxy: localhost}
      loop:
        - {url: "http://proxied.test/echo"}
        - {url: "{{ base }}/echo"}
        - {url: "http://127.0.0.1:8000/echo", use_proxy: false}
        - {url: "http://localhost/echo", unix_socket: /srv/socket}
        - {url: "https://localhost:8443/echo", ca_path: /srv/server.pem, ciphers: [ECDHE+AESGCM]}
        - {url: "https://localhost:8444/echo", ca_path: /srv/server.pem, client_cert: /srv/client.pem, client_key: /srv/client.key}
    - name: Save
      uri: "{{ item | combine({'url': base ~ item.url}) }}"
      loop:
        - {url: /file.txt, dest: /opt/saved, mode: "0600"}
        - {url: /file.txt, dest: /opt/saved, status_code: [200, 304]}
        - {url: /named, dest: /opt/folder}
