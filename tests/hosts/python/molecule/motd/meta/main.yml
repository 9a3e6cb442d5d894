galaxy_info: {namespace: example, role_name: motd, author: example, description: Greets., license: MIT, min_ansible_version: "2.19"}
