- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - name: Install a unit, a template and an init script
      copy: {dest: "/etc/{{ item.key }}", content: "{{ item.value }}", mode: "0755"}
      loop_control: {label: "{{ item.key }}"}
      no_log: true
      with_dict:
        systemd/system/nap.service: &unit |
          [Unit]
          StartLimitIntervalSec=0
          [Service]
          ExecStart=/bin/sleep 600
          ExecReload=/bin/true
          [Install]
          WantedBy=multi-user.target
        systemd/system/nap-at@.service: *unit
        init.d/legacy: |
          #!/bin/sh
          ### BEGIN INIT INFO
          # Provides: legacy
          # Default-Start: 2 3 4 5
          # Default-Stop: 0 1 6
          ### END INIT INFO
          . /lib/lsb/init-functions
          case $1 in start) touch /run/legacy ;; stop) rm -f /run/legacy ;; status) test -e /run/legacy && echo legacy is running || exit 3 ;; esac
    - {name: Reload the manager, systemd: daemon_reload=true}
    - {name: Would start, service: name=nap state=started enabled=true, check_mode: true}
    - {name: Start, service: name=nap state=started enabled=true}
    - {name: Keep running, systemd_service: name=nap.service state=started enabled=true, register: running}
    - debug: {msg: "{{ ['ActiveState', 'UnitFileState', 'Id'] | map('extract', running.status) }}"}
    - {name: Reload, service: name=nap state=reloaded}
    - {name: Restart, systemd: unit=nap state=restarted}
    - {name: Disable behind systemd's back, command: rm /etc/systemd/system/multi-user.target.wants/nap.service}
    - {name: Notice it, systemd: name=nap enabled=true}
    - {name: Stop, service: name=nap state=stopped enabled=false}
    - {name: Stay stopped, service: name=nap state=stopped enabled=false}
    - {name: A reload starts it, systemd: name=nap state=reloaded}
    - {name: Ask without root, systemd: name=nap state=started, become: false}
    - {name: An instance, systemd: name=nap-at@a-1 state=started enabled=true}
    - {name: Keep the instance, systemd: name=nap-at@a-1 state=started enabled=true}
    - {name: Undo the instance, systemd: name=nap-at@a-1 state=stopped enabled=false}
    - {name: A template, systemd: name=nap-at@.service enabled=false}
    - {name: A static unit counts as enabled, systemd: name=systemd-journald enabled=true}
    - {name: An alias, systemd: name=sshd state=started}
    - {name: A timer, systemd: name=apt-daily.timer enabled=true}
    - {name: Mask, systemd: name=cron masked=true state=stopped}
    - {name: Stay masked, systemd: name=cron masked=true}
    - {name: A masked unit won't start, systemd: name=cron state=started}
    - {name: Unmask and start, systemd: name=cron masked=false state=started enabled=true}
    - {name: A missing service, service: name=missing state=stopped}
    - {name: A glob, systemd: name=nap* state=stopped}
    - {name: No wish, systemd: name=nap}
    - {name: Enable a script, sysvinit: name=legacy enabled=true, no_log: true, tags: once}
    - {name: Tell systemd, systemd: daemon_reload=true}
    - {name: It is enabled for systemd too, service: name=legacy enabled=true, tags: once}
    - {name: Would start a script, sysvinit: name=legacy state=started, check_mode: true, tags: once}
    - {name: Start a script, sysvinit: name=legacy state=started, tags: once}
    - {name: Keep a script, sysvinit: name=legacy state=started enabled=true, tags: once}
    - {name: Stop a script, sysvinit: name=legacy state=stopped, tags: once}
    - {name: Disable a script, service: name=legacy enabled=false, tags: once}
    - {name: A missing script, sysvinit: name=missing state=started}
    - {name: List services, service_facts: , no_log: true}
    - debug:
        msg: "{{ ['nap.service', 'nap-at@.service', 'cron', 'cron.service', 'auditd.service', 'rc.service'] | map('extract', ansible_facts.services) }}"
    - {name: Stop at last, systemd: name=nap state=stopped}
