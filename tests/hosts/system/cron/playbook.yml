- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - {name: Would add a job, cron: &job {name: tidy, user: deploy, minute: 5, hour: "*/2", job: "tidy --all\n"}, check_mode: true}
    - {name: Add a job, cron: *job}
    - {name: Keep it, cron: *job}
    - {name: Keep it as its owner, cron: *job, become: false}
    - {name: Add one as oneself, cron: name=boot special_time=reboot job=start, become: false}
    - {name: Change it, cron: name=tidy user=deploy dom=1 month=2 dow=3 job=tidy}
    - {name: Disable it, cron: name=tidy user=deploy dom=1 month=2 dow=3 job=tidy disabled=true}
    - {name: Add a variable, cron: name=PATH user=deploy env=true value=/bin}
    - {name: Keep the variable, cron: name=PATH user=deploy env=true value=/bin}
    - {name: One after it, cron: name=A user=deploy env=true value="x y" insertafter=PATH}
    - {name: One before it, cron: name=B user=deploy env=true value=1 insertbefore=A}
    - {name: Change a variable, cron: name=A user=deploy env=true value=z}
    - {name: Remove a variable, cron: name=B user=deploy env=true state=absent}
    - {name: A missing neighbour, cron: name=C user=deploy env=true value=1 insertafter=Z}
    - {name: Remove a job, cron: name=boot user=deploy state=absent}
    - {name: It stays removed, cron: name=boot user=deploy state=absent}
    - {name: Nothing to remove for root, cron: name=boot state=absent}
    - {name: Plant a job without a name, shell: "printf '@daily root old' >/etc/cron.d/jobs"}
    - {name: Adopt it, cron: name=old cron_file=jobs user=root special_time=daily job=old}
    - {name: A file of its own, cron: name=only cron_file=/etc/cron.d/single user=root job=run}
    - {name: Would remove the file, cron: name=only cron_file=single state=absent, check_mode: true}
    - {name: Remove the file with its last job, cron: name=only cron_file=single state=absent}
    - {name: The file stays removed, cron: name=only cron_file=single state=absent}
    - {name: No job, cron: name=a}
    - {name: No user for a file, cron: name=a job=b cron_file=x}
    - {name: Two schedules, cron: name=a job=b hour=1 special_time=daily}
    - {name: The system's table, cron: name=a job=b user=root cron_file=/etc/crontab}
    - {name: A place for a job, cron: name=a job=b insertafter=A}
    - {name: A schedule that cron refuses, cron: name=a job=b minute=99, register: refused, no_log: true}
    - {name: Back up, cron: name=tidy user=deploy job=new backup=true, register: saved, diff: false}
    - {name: Read the backup, command: "cat {{ saved.backup_file }}", register: backup, no_log: true}
    - debug: {msg: ["{{ refused.rc }}", "{{ backup.stdout_lines }}"]}
