- hosts: h1
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - {name: Would add a group, group: name=staff1, check_mode: true}
    - {name: Add a group, group: name=staff1 gid=3001}
    - {name: Keep a group, group: name=staff1 gid=3001}
    - {name: Would renumber it, group: name=staff1 gid=3011, check_mode: true}
    - {name: Renumber it, group: name=staff1 gid=3011}
    - {name: A taken id, group: name=staff2 gid=3011}
    - {name: A shared id, group: name=staff3 gid=3011 non_unique=true}
    - {name: A shared id needs an id, group: name=staff4 non_unique=true}
    - {name: An id from a range, group: name=staff2 gid_min=4000 gid_max=4100}
    - {name: A system group, group: name=daemon9 system=true gid=900}
    - {name: Would remove a group, group: name=staff3 state=absent, check_mode: true}
    - {name: Remove a group, group: name=staff3 state=absent}
    - {name: It stays removed, group: name=staff3 state=absent}

    - {name: A folder for homes, command: mkdir -p /srv/homes/a}
    - {name: Would add a user, user: name=ann, check_mode: true}
    - name: Add a user
      user: &ann {name: ann, uid: 2001, comment: Ann Å, groups: [staff1], shell: /bin/bash, home: /srv/homes/a/ann, umask: "077"}
    - {name: Keep a user, user: *ann}
    - {name: A group by its id, user: name=ann groups=3011}
    - {name: Would change groups, user: name=ann groups=staff2, check_mode: true}
    - {name: Change groups, user: name=ann groups=staff2}
    - {name: Append a group that she has, user: name=ann groups=staff2 append=true}
    - {name: Leave all groups, user: {name: ann, groups: ""}}
    - {name: Append a group, user: name=ann groups=staff1 append=true}
    - {name: Append needs groups, user: name=ann append=true}
    - {name: A missing group, user: name=ann groups=missing}
    - {name: A missing primary group, user: name=dee group=missing}
    - {name: Change much, user: name=ann uid=2011 group=staff2 shell=/bin/sh comment=A home=/srv/homes/ann move_home=true}
    - {name: A primary group can't go, group: name=staff2 state=absent}
    - {name: A taken uid, user: name=bob uid=2011}
    - {name: A shared uid, user: name=bob uid=2011 non_unique=true group=staff1 create_home=false home=/srv/homes/bob}
    - {name: Would make the missing home, user: name=bob, check_mode: true}
    - {name: Make the missing home, user: name=bob}
    - {name: A user named like a group, user: name=daemon9 system=true uid=900 create_home=false}

    - {name: Set a password, user: {name: ann, password: &first $1$salt$aaaaaaaaaaaaaaaaaaaaaa}}
    - {name: Keep it, user: {name: ann, password: *first}}
    - {name: Only on creation, user: {name: ann, password: &second $1$salt$bbbbbbbbbbbbbbbbbbbbbb, update_password: on_create}}
    - {name: Lock it, user: name=ann password_lock=true}
    - {name: Keep it locked, user: {name: ann, password: *first, password_lock: true}}
    - {name: Unlock it, user: name=ann password_lock=false}
    - {name: Change and lock it, user: {name: ann, password: *second, password_lock: true}}
    - {name: No password, user: {name: bob, password: "*"}}
    - {name: Expire, user: name=ann expires=1900000000 password_expire_min=1 password_expire_max=90 password_expire_warn=3}
    - {name: The same day, user: name=ann expires=1900000100 password_expire_min=1 password_expire_max=90 password_expire_warn=3}
    - {name: Never expire, user: name=ann expires=-1}
    - {name: Still never, user: name=ann expires=-1}
    - name: All at creation
      user: {name: dee, uid_min: 5000, uid_max: 5100, password: *first, expires: 1900000000, password_expire_account_disable: 4}

    - name: Make a key
      user: {name: cy, uid: 2003, generate_ssh_key: true, ssh_key_type: ed25519, ssh_key_passphrase: sesame-open}
      register: made
      no_log: true
    - name: Keep the key
      user: {name: cy, generate_ssh_key: true, ssh_key_type: ed25519}
      register: kept
      no_log: true
    - debug:
        msg: ["{{ made.ssh_key_file }}", "{{ made.ssh_public_key == kept.ssh_public_key }}", "{{ kept.ssh_fingerprint.split()[2:] }}"]

    - {name: Would remove a user, user: name=daemon9 state=absent, check_mode: true}
    - {name: Remove a user, user: name=daemon9 state=absent}
    - {name: He stays removed, user: name=daemon9 state=absent}
    - {name: Add another, user: name=eve uid=2005 home=/srv/homes/eve}
    - {name: Remove her home too, user: name=eve state=absent remove=true}
