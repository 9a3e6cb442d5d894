- hosts: all
  gather_facts: false
  ignore_errors: true
  tasks:
    - uri: "{{ item }}"
      loop:
        - {url: "http://localhost:8000/file.txt"}
        - {url: "http://localhost:8000/status?is=404"}
        - {url: "http://127.0.0.1:9/"}
        - {url: "http://localhost:8000/slow", timeout: 1}
        - {url: "http://localhost:8000/", creates: /etc}
        - {url: "http://localhost:8000/", removes: /nowhere}
        - {url: "http://localhost:8000/", method: "GET /"}
