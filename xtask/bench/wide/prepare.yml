# The inputs of tasks.yml. `scale` is 1 or 10.
- hosts: localhost
  gather_facts: false
  tasks:
    - copy: {dest: "{{ scratch }}/{{ item.key }}", content: "{{ item.value }}"}
      loop_control: {label: "{{ item.key }}"}
      with_dict:
        lines: "{% for n in range(10000 * scale | int) %}key{{ n }} = value{{ n }}\n{% endfor %}"
        many-tasks.yml: "{% for n in range(1000 * scale | int) %}- set_fact: {last: {{ n }}}\n{% endfor %}"
        many-play.yml: "[{hosts: all, tasks: [{import_tasks: many-tasks.yml}]}]"
        vaulted.yml: |
          secrets:
          {% for n in range(50 * scale | int) %}
          - !vault |
            {{ n | string | vault('bench') | indent(2) }}
          {% endfor %}
    - command: tar -czf tree.tar.gz tree
      args: {chdir: "{{ scratch }}"}

- hosts: all
  become: true
  gather_facts: false
  tasks:
    - apt: {name: [git, nginx, rsync, locales, tzdata, iptables, python3-venv]}
    - copy: {src: "{{ scratch }}/lines", dest: "/srv/{{ item }}"}
      loop: [lineinfile, blockinfile, replace, ini_file, lines]
    - unarchive: {src: "{{ scratch }}/tree.tar.gz", dest: /srv}
    - copy: {src: "{{ scratch }}/large.bin", dest: /var/www/html/, mode: "0644"}
    - shell: git init -q && git add . && git -c user.name=b -c user.email=b@example.test commit -qm all
      args: {chdir: /srv/tree}
    - shell: chown -R root /srv/tree; systemctl start nginx
