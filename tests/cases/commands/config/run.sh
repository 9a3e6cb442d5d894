ANSIBLE_TIMEOUT=4 ansible-config dump --only-changed 2>/dev/null | grep '^DEFAULT_'
run ansible-config view
quiet ansible-config validate
quiet ansible-config view -c missing.cfg
quiet env ANSIBLE_FORKS=many ansible-config dump
printf '[defaults]\nfork = 1\n' >typo.cfg
quiet env ANSIBLE_CONFIG=typo.cfg ansible-config validate
ansible-config init --disabled 2>/dev/null >new.cfg
grep '^;forks=' new.cfg
quiet env ANSIBLE_CONFIG=new.cfg ansible-config validate
