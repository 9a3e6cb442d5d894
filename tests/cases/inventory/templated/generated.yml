plugin: ansible.builtin.generator
hosts:
  name: "{{ tier }}_{{ site }}_1"
  parents:
    - name: "{{ tier }}_{{ site }}"
      parents:
        - name: "{{ site }}"
          vars:
            os: "linux on {{ site }}"
layers:
  tier: [app, db]
  site: [east, west]
