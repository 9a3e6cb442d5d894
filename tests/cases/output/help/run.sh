ansible --version | head -1
quiet ferrible completions bash
mentions --skip-tags
ferrible man pages
ls pages/ferrible.1 pages/ferrible-playbook.1
mkdir links
touch links/ansible
quiet ferrible shims links
mentions "is not a link to ferrible"
quiet ferrible shims links --force
quiet links/ansible-playbook --help
mentions "Usage: ansible-playbook"
