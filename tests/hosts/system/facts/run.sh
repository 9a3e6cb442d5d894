on_host h1 "ip address add 10.77.9.9/16 dev eth0 && ip address add 10.9.9.9/24 broadcast + dev eth0 label eth0:1"
on_host h1 "echo 10.77.1.2 h1.example.test h1 >/etc/hosts; echo search example.test >/etc/resolv.conf"
play playbook.yml
