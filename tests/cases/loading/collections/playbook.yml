- hosts: localhost
  gather_facts: false
  collections: [acme.tools]
  module_defaults:
    group/acme.tools.everything: {msg: from the group}
  roles: [greeter]
  tasks:
    - acme.tools.old_say:
    - say:
      module_defaults:
        debug: {msg: from the action}
    - import_role: {name: acme.tools.greeter}
- import_playbook: acme.tools.hello
