commit() { git -C site add -A && git -C site -c user.name=test -c user.email=test@example.invalid commit -qm change; }
pull() { quiet ansible-pull -U "file://$PWD/site" -d "$PWD/copy" -e "log=$PWD/log" "$@"; }
git init -q site
commit
pull
pull --only-if-changed
echo changed >site/README
commit
pull --only-if-changed -e word=again --purge
cat log
test -e copy || echo "purged"
pull missing.yml
