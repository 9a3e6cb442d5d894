on_host h1 sh <<'SETUP' || exit
set -e
apt-get install -y subversion >/dev/null 2>&1
svnadmin create /srv/svn
svn -q checkout file:///srv/svn /tmp/work && cd /tmp/work && touch file && svn -q add file
for text in one second; do echo $text >file && svn -q commit -m $text; done
mkdir /opt/taken
SETUP
results "" playbook.yml
on_host h1 'cd /opt; grep . shop/file export/file taken/file; ls -A export'
