play -v --diff playbook.yml
run on_host h1 crontab -l -u deploy
run on_host h1 "cat /etc/cron.d/jobs; stat -c %a /etc/cron.d/jobs; ls /etc/cron.d"
