# Builds repositories in /srv/git whose commits have the same ids every time.
set -e
apt-get install -y git gnupg >/dev/null 2>&1
cat >/etc/gitconfig <<'CONFIG'
[user]
name = Test
email = test@example.test
[init]
defaultBranch = main
[protocol "file"]
allow = always
CONFIG
cat >/usr/local/bin/commit <<'SCRIPT'
#!/bin/sh
export GIT_AUTHOR_DATE='2020-01-01T00:00Z' GIT_COMMITTER_DATE='2020-01-01T00:00Z'
cd "/srv/git/$1" && echo "$2" >file && git add -A && git commit -qm "$2"
SCRIPT
chmod +x /usr/local/bin/commit
export GIT_COMMITTER_DATE='2020-01-01T00:00Z'
for name in shop library parent signed; do git init -q /srv/git/$name && commit $name one; done
cd /srv/git/shop
git tag light
commit shop two
git tag -am annotated v2
git checkout -qb feature && commit shop feature
git checkout -q --detach main && commit shop review && git update-ref refs/reviews/1 HEAD
git checkout -q main && commit shop three
git clone -q --bare . ../mirror
cd ../parent
git submodule -q add file:///srv/git/library library && commit parent two
cd ../signed
gpg -q --batch --passphrase '' --quick-gen-key 'Test <test@example.test>' ed25519 2>/dev/null
git tag -sm signed signed
