requires_ansible: ">=2.19"
plugin_routing:
  modules:
    switch_facts: {action_plugin: acme.net.switch}
  connection:
    here: {redirect: ansible.builtin.local}
  callback:
    old_counter: {redirect: acme.net.counter}
  filter:
    old_twice: {redirect: acme.net.twice}
  module_utils:
    moved: {redirect: absent.collection.moved}
