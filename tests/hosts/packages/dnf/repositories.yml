- hosts: all
  become: true
  gather_facts: false
  ignore_errors: true
  vars:
    fingerprint: E293FC27CC7391CCD18350DA5199E61A07C12C60
    extra: {file: extra, description: Extra, enabled: false}
  tasks:
    - yum_repository: {name: unborn, description: Unborn, baseurl: "file:///nowhere"}
      check_mode: true
    - yum_repository: "{{ item }}"
      diff: "{{ item.name != 'a' }}"
      loop:
        - {name: local, description: Local, baseurl: "file:///srv/rpms", gpgcheck: false}
        - {name: local, description: Local, baseurl: "file:///srv/rpms", gpgcheck: false}
        - "{{ extra | combine({'name': 'a', 'baseurl': ['file:///a', 'file:///b'], 'exclude': ['x', 'y*'], 'priority': 5}) }}"
        - "{{ extra | combine({'name': 'a', 'baseurl': ['file:///a', 'file:///b'], 'exclude': ['x', 'y*'], 'priority': 5}) }}"
        - "{{ extra | combine({'name': 'b', 'metalink': 'file:///m', 'ca_cert': '/ca', 'mode': '0600'}) }}"
        - "{{ extra | combine({'name': 'b', 'mirrorlist': 'file:///m'}) }}"
        - {name: gone, description: Gone, baseurl: "file:///gone"}
        - {name: gone, state: absent}
        - {name: gone, state: absent}
        - {name: nameless, baseurl: "file:///x"}
        - {name: nowhere, description: x, baseurl: "file:///x", reposdir: /nowhere}
      loop_control: {label: "{{ item.name }}"}
    - rpm_key: {key: /root/key.asc}
      check_mode: true
    - rpm_key: "{{ item }}"
      loop:
        - {key: /root/key.asc, fingerprint: "{{ '0' * 40 }}"}
        - {key: /root/key.asc, fingerprint: "{{ fingerprint }}"}
        - {key: /root/key.asc}
        - {key: "{{ fingerprint[-8:] }}", state: absent}
        - {key: /root/key.asc, state: absent}
        - {key: "{{ fingerprint[-8:] }}"}
        - {key: /etc/hostname}
