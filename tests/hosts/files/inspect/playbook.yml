- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - name: stat
      stat: "{{ item | combine({'get_attributes': false}) }}"
      loop:
        - {path: /srv/t/a.log}
        - {path: /srv/t/link}
        - {path: /srv/t/link, follow: true, checksum_algorithm: sha256, get_mime: false}
        - {path: /dev/null}
        - {path: /srv/t/missing}
      register: found
    - debug:
        msg: "{{ found.results | map(attribute='stat') | map('dict2items') | map('rejectattr', 'key', 'in', varying) | map('items2dict') }}"
      vars: {varying: [atime, ctime, mtime, dev, inode, blocks, block_size, disk_usage_bytes]}
    - name: find
      find: "{{ {'paths': '/srv/t'} | combine(item) }}"
      loop:
        - {}
        - {recurse: true, patterns: "*.log"}
        - {recurse: true, patterns: ['.*\.log'], use_regex: true, hidden: true, excludes: [a]}
        - {recurse: true, depth: 2, file_type: any}
        - {recurse: true, follow: true, patterns: c.txt}
        - {file_type: link}
        - {recurse: true, file_type: directory}
        - {recurse: true, age: 52w}
        - {recurse: true, size: 1k, get_checksum: true}
        - {recurse: true, mode: u=rw}
        - {contains: ".*needle"}
        - {contains: needle}
        - {contains: needle, read_whole_file: true}
        - {paths: /srv/t/missing}
        - {limit: 1}
      register: found
    - debug:
        msg: "{{ [item.files | map(attribute='path') | sort, item.files | map(attribute='checksum', default='') | select, item.examined, item.msg, item.skipped_paths] }}"
      loop: "{{ found.results }}"
      loop_control: {label: "{{ item.item | to_json }}"}
    - slurp: {src: /srv/t/sub/binary}
      register: binary
    - slurp: {src: /srv/t/link, armor: false}
      register: text
    - debug: {msg: ["{{ binary }}", "{{ text }}"]}
    - tempfile: {path: /srv, prefix: a-, suffix: .b, state: "{{ item }}"}
      loop: [file, directory]
      register: made
    - debug: {msg: "{{ item.path is match('/srv/a-.{8}.b$') }} {{ item.state }} {{ item.mode }}"}
      loop: "{{ made.results }}"
      loop_control: {label: "{{ item.item }}"}
      when: not ansible_check_mode
