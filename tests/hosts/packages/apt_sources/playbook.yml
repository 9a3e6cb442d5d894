- hosts: all
  become: true
  gather_facts: false
  ignore_errors: true
  vars:
    key: "{{ lookup('file', 'key.asc') }}"
    fingerprint: E293FC27CC7391CCD18350DA5199E61A07C12C60
  tasks:
    - name: Keys in check mode
      apt_key: {file: /root/key.asc}
      check_mode: true
    - name: Keys
      apt_key: "{{ item }}"
      loop:
        - {file: /root/key.asc}
        - {file: /root/key.gpg}
        - {id: "0x{{ fingerprint[-8:] | lower }}", url: "file:///never/read"}
        - {id: "{{ fingerprint }}", state: absent}
        - {id: "{{ fingerprint }}", state: absent}
        - {id: "{{ fingerprint }}", data: "{{ key }}", keyring: /etc/apt/trusted.gpg.d/test.gpg}
        - {keyserver: nowhere.test}
      loop_control: {label: "{{ item.keys() | list }}"}
    - name: Sources in check mode
      apt_repository: {repo: "deb http://127.0.0.1:9/apt stable main"}
      check_mode: true
    - name: Comment one out
      copy: {dest: /etc/apt/sources.list.d/old.list, content: "# Notes\n# deb http://127.0.0.1:9/old stable main # why\n", mode: "0644"}
    - name: Sources
      apt_repository: "{{ {'update_cache': false} | combine(item) }}"
      diff: "{{ 'named' in item.repo or 'gone' in item.repo }}"
      loop:
        - {repo: "deb [arch=amd64]  http://127.0.0.1:9/a-b/c stable main"}
        - {repo: "deb [arch=amd64] http://127.0.0.1:9/a-b/c stable main"}
        - {repo: "deb-src http://127.0.0.1:9/a-b/c stable main # sources"}
        - {repo: "deb http://127.0.0.1:9/old stable main"}
        - {repo: "deb http://127.0.0.1:9/named stable main", filename: named, mode: "0600"}
        - {repo: "deb http://127.0.0.1:9/gone stable main"}
        - {repo: "deb http://127.0.0.1:9/gone stable main", state: absent}
        - {repo: "deb http://127.0.0.1:9/gone stable main", state: absent}
        - {repo: nonsense}
    - name: deb822 in check mode
      deb822_repository: {name: unborn, uris: "http://127.0.0.1:9", suites: stable, components: main}
      check_mode: true
    - name: deb822
      deb822_repository: "{{ {'uris': 'http://127.0.0.1:9', 'suites': ['a', 'b'], 'components': 'main'} | combine(item) }}"
      loop:
        - {name: My Repo_1.x, types: [deb, deb-src], enabled: false, date_max_future: 5, inrelease_path: x, pdiffs: true}
        - {name: inline, signed_by: "{{ key }}", enabled: false}
        - {name: fetched, signed_by: "file:///root/key.gpg", mode: "0600"}
        - {name: fetched, signed_by: "file:///root/key.gpg", mode: "0600"}
        - {name: path, signed_by: /root/key.asc}
        - {name: gone, signed_by: "file:///root/key.asc"}
        - {name: gone, state: absent}
        - {name: gone, state: absent}
      loop_control: {label: "{{ item.name }}"}
