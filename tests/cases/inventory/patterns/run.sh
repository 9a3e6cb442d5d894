for pattern in all 'prod:!edge' '&edge:web' 'db,lone' 'web[0]' 'web[-1]' 'web[1:]' 'web[0:1]' '*2*' '~(db|lo).*' \
    '!prod' 127.0.0.1 nothing; do
    echo "== $pattern"
    run ansible "$pattern" --list-hosts
done
printf 'db1\nweb3\n' >failed
run ansible prod --list-hosts --limit @failed
quiet env ANSIBLE_HOST_PATTERN_MISMATCH=error ansible all --limit web,nothing --list-hosts
