on_host h1 sh <repository.sh || exit
on_host h1 'cat >/root/key.asc' <key.asc
play repositories.yml
on_host h1 'cd /etc/yum.repos.d; stat -c "%a %n" *; tail -n 100 *'
play playbook.yml
