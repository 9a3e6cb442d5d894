export STATE=$PWD PATH=$PWD/bin:$PATH
mkdir installed
for name in old older dependency; do echo 1.0-r0 >installed/$name; done
printf 'old\nolder\n' >world
results "" playbook.yml
grep . installed/*
