- hosts: all
  become: true
  gather_facts: false
  ignore_errors: true
  module_defaults:
    get_url: {url: "http://localhost:8000/file.txt", dest: /opt/file}
  vars:
    sum: "sha256:{{ 'content\n' | hash('sha256') }}"
  tasks:
    - get_url: "{{ item }}"
      loop:
        - {mode: "0640"}
        - {}
        - {force: true}
        - {checksum: "{{ sum }}"}
        - {checksum: "sha256:http://localhost:8000/sums", mode: "0600"}
        - {url: "http://localhost:8000/latin", force: true, backup: true, tmp_dest: /var/tmp}
        - {checksum: "{{ sum }}"}
        - {dest: /opt/folder}
        - {url: "http://localhost:8000/named", dest: /opt/folder}
        - {url: "http://localhost:8000/gzip", dest: /opt/unpacked}
        - {url: "http://localhost:8000/status?is=404"}
        - {url: "http://127.0.0.1:9/"}
        - {checksum: nonsense}
        - {checksum: "sha1:xyz"}
