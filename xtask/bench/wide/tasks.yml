# `cargo xtask bench --wide` runs each tag alone, twice. `ping` shows what connecting costs.
- hosts: all
  become: true
  gather_facts: false
  vars:
    count: "{{ 1000 * scale | int }}"
  tasks:
    - {tags: ping, ping: }
    - {tags: setup, setup: }
    - {tags: package_facts, package_facts: }
    - {tags: service_facts, service_facts: }
    - {tags: mount_facts, mount_facts: }
    - {tags: getent, getent: {database: passwd}}
    - {tags: command, command: cat /srv/lines}
    - {tags: shell, shell: sort /srv/lines | wc -l}
    - {tags: raw, raw: cat /srv/lines}
    - {tags: copy-tree, copy: {src: "{{ scratch }}/tree", dest: /opt}}
    - {tags: copy-large, copy: {src: "{{ scratch }}/large.bin", dest: /opt/}}
    - {tags: fetch, fetch: {src: /var/www/html/large.bin, dest: "{{ scratch }}/fetched", flat: true}}
    - {tags: synchronize, ansible.posix.synchronize: {src: "{{ scratch }}/tree/", dest: /opt/synchronized}}
    - {tags: unarchive, unarchive: {src: "{{ scratch }}/tree.tar.gz", dest: /mnt}}
    - {tags: template, template: {src: "{{ scratch }}/lines", dest: /opt/template}}
    - {tags: assemble, assemble: {src: /srv/tree/d0, dest: /opt/assembled}}
    - {tags: find, find: {paths: /srv/tree, recurse: true, patterns: "*.txt"}}
    - {tags: file, file: {path: /srv/tree, recurse: true, mode: o-r}}
    - {tags: acl, ansible.posix.acl: {path: /srv/tree, recursive: true, etype: user, entity: deploy, permissions: r, state: present}}
    - {tags: stat, stat: {path: /var/www/html/large.bin}}
    - {tags: slurp, slurp: {src: /srv/lines}}
    - {tags: tempfile, tempfile: }
    - {tags: lineinfile, lineinfile: {path: /srv/lineinfile, regexp: '^key5\s', line: key5 = new}}
    - {tags: blockinfile, blockinfile: {path: /srv/blockinfile, block: new, insertafter: '^key5\s'}}
    - {tags: replace, replace: {path: /srv/replace, regexp: 'value(\d+)', replace: '\1'}}
    - {tags: ini_file, community.general.ini_file: {path: /srv/ini_file, option: key5, value: new}}
    - {tags: apt, apt: {name: tree}}
    - {tags: package, package: {name: hello}}
    - {tags: apt_repository, apt_repository: {repo: "deb file:/srv/other ./", update_cache: false}}
    - {tags: deb822, deb822_repository: {name: bench, uris: "file:/srv/repo", suites: ./, enabled: false}}
    - {tags: debconf, debconf: {name: bench, question: bench/name, vtype: string, value: x}}
    - {tags: dpkg_selections, dpkg_selections: {name: cron, selection: hold}}
    - {tags: yum_repository, yum_repository: {name: bench, description: x, baseurl: "file:///x", reposdir: /opt}}
    - {tags: pip, pip: {name: pip, virtualenv: /opt/venv, virtualenv_command: python3 -m venv}}
    - {tags: git, git: {repo: /srv/tree, dest: /opt/clone}}
    - {tags: uri, uri: {url: "http://127.0.0.1/", return_content: true}}
    - {tags: get_url, get_url: {url: "http://127.0.0.1/large.bin", dest: /opt/downloaded}}
    - {tags: wait_for, wait_for: {path: /srv/lines, search_regex: "^key{{ count * 10 - 1 }} "}}
    - {tags: group, group: {name: bench}}
    - {tags: user, user: {name: timed}}
    - {tags: authorized_key, ansible.posix.authorized_key: {user: www-data, key: "{{ lookup('file', '~root/.ssh/id_ed25519.pub') }}"}}
    - {tags: known_hosts, known_hosts: {name: a.test, key: "a.test {{ lookup('file', '~root/.ssh/id_ed25519.pub') }}"}}
    - {tags: cron, cron: {name: bench, job: "true", special_time: yearly}}
    - {tags: service, service: {name: cron, state: stopped}}
    - {tags: systemd, systemd_service: {name: cron, state: started, enabled: false}}
    - {tags: hostname, hostname: {name: timed}}
    - {tags: iptables, iptables: {chain: INPUT, protocol: tcp, destination_port: "81", jump: DROP}}
    - {tags: sysctl, ansible.posix.sysctl: {name: vm.swappiness, value: "5", reload: false}}
    - {tags: mount, ansible.posix.mount: {path: /media, src: tmpfs, fstype: tmpfs, state: present}}
    - {tags: pam_limits, community.general.pam_limits: {domain: timed, limit_type: soft, limit_item: nofile, value: "64"}}
    - {tags: timezone, community.general.timezone: {name: Europe/Paris}}
    - {tags: locale_gen, community.general.locale_gen: {name: en_GB.UTF-8}}
    - {tags: alternatives, community.general.alternatives: {name: bench, path: /bin/true, link: /usr/bin/bench}}
    - {tags: remote-loop, stat: {path: "/srv/{{ item }}"}, loop: "{{ range(count) | list }}"}

- hosts: localhost
  gather_facts: false
  vars:
    count: "{{ 1000 * scale | int }}"
    numbers: "{{ range(count * 10) | list }}"
    lines: "{{ lookup('file', scratch ~ '/lines') }}"
    records: "{{ dict(lines.splitlines() | map('split', ' = ')) | dict2items }}"
  tasks:
    - {tags: loop, set_fact: {last: "{{ item }}"}, loop: "{{ range(count) | list }}"}
    # Each item makes a new list, so 10,000 items are ten times the work of 3,162.
    - {tags: loop-append, set_fact: {kept: "{{ kept | default([]) + [item] }}"}, loop: "{{ range((count * 10000) | root | int) | list }}"}
    - {tags: include, include_tasks: {file: "{{ scratch }}/many-tasks.yml", apply: {tags: include}}}
    - {tags: vaulted, include_vars: "{{ scratch }}/vaulted.yml"}
    - {tags: vaulted, set_fact: {result: "{{ secrets | map('int') | sum }}"}}
    - tags: hostvars
      set_fact:
        result: "{% for host in groups.all %}{{ hostvars[host].inventory_hostname }} {{ hostvars[host].group_names[0] }}\n{% endfor %}"
    - {tags: filters-text, set_fact: {result: "{{ lines | upper | replace('KEY', 'k') | indent | comment | length }}"}}
    - {tags: filters-regex, set_fact: {result: "{{ lines | regex_replace('value', 'v') | regex_findall('key\\d+') | length }}"}}
    - {tags: filters-lists, set_fact: {result: "{{ records | selectattr('key', 'match', 'key1') | sort(attribute='value') | groupby('key') | length }}"}}
    - {tags: filters-sets, set_fact: {result: "{{ numbers | union(numbers) | unique | difference(numbers[1:]) }}"}}
    - {tags: filters-dicts, set_fact: {result: "{{ records | items2dict | combine(records | items2dict, recursive=true) | length }}"}}
    - {tags: filters-json, set_fact: {result: "{{ records | to_nice_json | from_json | length }}"}}
    - {tags: filters-yaml, set_fact: {result: "{{ records | to_nice_yaml | from_yaml | length }}"}}
    - {tags: filters-hashes, set_fact: {result: "{{ lines | b64encode | b64decode | hash('sha256') | password_hash('sha512', 'salt') }}"}}
    - {tags: filters-paths, set_fact: {result: "{{ lines.splitlines() | map('basename') | map('splitext') | flatten | length }}"}}
    - {tags: lookups-files, set_fact: {result: "{{ query('file', *query('fileglob', scratch ~ '/tree/d0/*')) | length }}"}}
    - {tags: lookups-lines, set_fact: {result: "{{ query('lines', 'cat ' ~ scratch ~ '/lines') | length }}"}}
    - {tags: lookups-lists, set_fact: {result: "{{ query('nested', numbers, ['a', 'b']) | length + query('together', numbers, numbers) | length }}"}}
    - {tags: lookups-template, set_fact: {result: "{{ lookup('template', scratch ~ '/lines') | length }}"}}
