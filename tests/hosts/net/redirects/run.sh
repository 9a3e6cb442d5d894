on_host h1 sh <<'SETUP'
apt-get install -y nginx >/dev/null 2>&1
cat >/etc/nginx/sites-enabled/default <<'SITE'
server {
    listen 80;
    listen 81;
    location /go { return 302 $arg_to; }
    location /show { return 200 "$http_authorization|$http_cookie|$http_x_other"; }
    location /loop { return 302 /loop; }
    location /bossy { add_header Failed true; add_header Changed true; add_header Ansible-Facts x; return 200; }
}
SITE
systemctl restart nginx
SETUP
play playbook.yml
