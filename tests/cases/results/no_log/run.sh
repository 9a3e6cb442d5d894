play playbook.yml -vvv
mentions hunter2 "output has been hidden"
