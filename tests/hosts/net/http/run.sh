on_host h1 'cat >/srv/server.py' <server.py
on_host h1 sh <<'SETUP'
cd /srv
for name in server client; do
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost \
    -addext subjectAltName=DNS:localhost -keyout $name.key -out $name.pem 2>/dev/null
done
echo 'machine localhost login me password s3cret' >netrc
mkdir /opt/folder
systemd-run --quiet python3 /srv/server.py
until ss -Hltn sport = 8000 | grep -q .; do sleep 0.1; done
SETUP
results "content_length msg" uri.yml
results "" messages.yml
results "" get_url.yml
play failures.yml
on_host h1 'cd /opt; find . -type f ! -name "*~" -printf "%p %m %s\n" | sort; ls | grep -c "~"'
