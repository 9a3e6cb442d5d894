driver:
  name: default
  options: {managed: false}
ansible:
  executor:
    args:
      ansible_playbook: ["--inventory=${HOSTS}"]
