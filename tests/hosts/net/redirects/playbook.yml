# Stricter than ansible-core, which sends every header wherever a redirect leads.
- hosts: all
  gather_facts: false
  tasks:
    - uri:
        url: http://localhost/go?to={{ item }}/show
        headers: {Authorization: secret, Cookie: a=secret, X-Other: kept}
        return_content: true
      loop: ["http://localhost", "http://localhost:81", "http://127.0.0.1"]
      register: followed
    - assert:
        that: followed.results | map(attribute='content') | list == ['secret|a=secret|kept', '||kept', '||kept']
    - name: A loop of redirects ends
      uri: {url: "http://localhost/loop", status_code: 302}
    - name: Headers have no say in the verdict
      uri: {url: "http://localhost/bossy"}
      register: bossy
    - assert: {that: [bossy.ansible_facts is undefined]}
