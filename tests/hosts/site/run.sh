# hosts: 2
# A small but whole site. `cargo xtask bench` times it too.
play site.yml
play site.yml --check --diff
on_host h2 'sed -i s/8080/8081/ /etc/nginx/sites-available/api.example.test.conf; systemctl stop shop-mail'
play site.yml --diff
