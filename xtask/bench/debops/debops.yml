# Eleven roles of a real project, whose collection must be on ANSIBLE_COLLECTIONS_PATH. `pip install debops` has it.
- hosts: all
  become: true
  collections: [debops.debops]
  vars:
    secret: "{{ scratch }}/secret"
    # The test hosts' repository has few packages.
    core__base_packages: []
    etc_services__base_packages: []
    # By default these are random.
    cron__crontab_offset_seeds: [a, b, c, d, e, f, g, h, i, j, k, l]
    cron__jobs: {tidy: {job: /bin/true, hour: "3", minute: "1"}}
    environment__variables: [{SHOP_ENV: prod}]
    resources__paths: [{path: /srv/shop/a, mode: "0750"}]
    resources__files: [{dest: /srv/shop/a/x.conf, content: "hello {{ inventory_hostname }}\n"}]
    etc_services__local_list: [{name: shop, port: "7777", comment: The shop}]
    tzdata__timezone: Europe/Oslo
    logrotate__config: [{filename: shop, log: /var/log/shop.log, options: "weekly\nrotate 4"}]
  roles: [core, environment, cron, resources, etc_services, apt_preferences, logrotate, sudo, nsswitch, machine, tzdata]
