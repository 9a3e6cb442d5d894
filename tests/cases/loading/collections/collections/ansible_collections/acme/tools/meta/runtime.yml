plugin_routing:
  action:
    say: {redirect: ansible.builtin.debug}
    old_say: {redirect: acme.tools.say}
  modules:
    gone:
      tombstone: {removal_version: 2.0.0, warning_text: Use say instead.}
    circle: {redirect: acme.tools.round}
    round: {redirect: acme.tools.circle}
action_groups:
  talk: [say]
  everything:
    - metadata: {extend_group: [talk]}
