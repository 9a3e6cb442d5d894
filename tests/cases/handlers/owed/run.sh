ferrible=$(readlink -f "$(command -v ansible-playbook)")
owed() { "$ferrible" handlers "$@" | sed -E 's/[0-9-]{10}T[0-9:]{8}Z/TIME/'; }

echo "# A failed run names what it owes, and keeps no secret."
play playbook.yml -e "version=1 breaks=b"
mentions "The handler 'Reload' is still owed on b."
owed
grep -rc hunter2 ~/.ansible/ferrible/handlers | cut -d: -f2

echo "# Check mode only reports."
play playbook.yml -e version=1 --check
mentions "A real run will notify it again."

echo "# With the journal off, nothing is taken on."
FERRIBLE_HANDLER_JOURNAL=false play playbook.yml -e version=1

echo "# The debt stands until every handler that it leads to has succeeded."
play playbook.yml -e "version=1 verified=false"
mentions "'Write the configuration' changed b at" "notifying it again"
play playbook.yml -e version=1
owed
play playbook.yml -e version=1

echo "# Another machine under the same name owes nothing, and a debt can be forgotten."
quiet ansible-playbook playbook.yml -e "version=2 breaks=a"
play playbook.yml -e "version=2 ansible_host=elsewhere" -l a
owed forget --host a --handler Reload
owed
