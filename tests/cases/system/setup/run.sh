mkdir facts.d
echo '{"rack": 7}' >facts.d/json.fact
printf '[web]\nPort = 80\n' >facts.d/ini.fact
printf '#!/bin/sh\necho [1, 2]\n' >facts.d/program.fact
chmod +x facts.d/program.fact
play playbook.yml
