play -v --diff playbook.yml
run on_host h1 "grep -E \"^(ann|bob|cy|dee|staff[0-9]|daemon9):\" /etc/passwd /etc/group"
run on_host h1 "grep -E \"^(ann|bob|cy|dee):\" /etc/shadow | cut -d: -f1,2,4-"
run on_host h1 "find /srv/homes /home/cy -printf \"%p %u:%g %m\\n\" | sort"
run on_host h1 "ssh-keygen -y -P sesame-open -f /home/cy/.ssh/id_ed25519 | cut -d\" \" -f1,3-"
