- hosts: all
  become: true
  gather_facts: false
  tasks:
    - {name: Install nginx, apt: {name: nginx}}
    - {name: Start nginx, service: {name: nginx, state: started}}
    - name: Write the site
      copy:
        dest: /etc/nginx/conf.d/page.conf
        content: "server { listen 8080; return 200 '{{ page }}'; }\n"
      notify: Reload nginx
    - {name: Take a long time, shell: touch /run/waiting; sleep 600, when: slow | default(false) | bool}
  handlers:
    - {name: Reload nginx, service: {name: nginx, state: reloaded}}
