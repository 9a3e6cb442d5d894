port: 8080
url: "http://{{ inventory_hostname }}:{{ port }}"
header: "Bearer {{ vault_token }}"
through_hostvars: "{{ hostvars.web1.pin }}"
marker: "{{ lookup('pipe', 'touch touched; echo ran') }}"
