- hosts: db
  gather_facts: false
  tasks:
    - debug: {msg: "{{ query('inventory_hostnames', 'web:!web2', 'db') }} {{ query('inventory_hostnames', 'nope') }}"}
    - name: first_found looks where the task's action does
      include_vars: "{{ lookup('first_found', 'choice.yml') }}"
    - debug: {msg: "{{ found }}, {{ lookup('file', lookup('first_found', 'choice.yml')) }}"}
    - name: A vault value stays encrypted when it is stored
      set_fact:
        secret: !vault |
                  $ANSIBLE_VAULT;1.1;AES256
                  64316538363137353333376361636361396663326231323335343432646665653735626634623536
                  3634613030316264663337396234666531383162633461360a343034653533643466386231663266
                  37313862306535356137313339653563373932613437373132616537653961363433353264623539
                  6338643134363361350a326437613964643636396434363064663463343737303664303735383938
                  3434
    - debug: {msg: "{{ secret is vault_encrypted }} {{ secret | upper }}"}
