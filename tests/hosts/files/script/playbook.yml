- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - script: report.sh one "two words"
    - script: {cmd: report.sh made, chdir: /srv/t, creates: /srv/t/made}
    - script: {cmd: report.sh, removes: /srv/t/absent}
    - script: {cmd: report.sh, removes: /srv/t/present, executable: /bin/bash}
    - script: report.sh '{{ "$HOME; true" }}'
      environment: {GREETING: hello}
