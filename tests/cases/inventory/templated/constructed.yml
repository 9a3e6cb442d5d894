plugin: ansible.builtin.constructed
compose:
  address: "'192.0.2.' ~ number"
groups:
  odd: number is odd
  eastern: "'east' in group_names"
keyed_groups:
  - {key: os, prefix: os, parent_group: systems}
  - {key: tags, default_value: unset}
