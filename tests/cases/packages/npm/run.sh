export PATH=$PWD/bin:$PATH
play playbook.yml
grep . project/modules/* /dev/null
