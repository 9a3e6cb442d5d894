- hosts: localhost
  gather_facts: false
  ignore_errors: true
  environment: {WORD: swapped}
  tasks:
    - {name: Ping, ping: data=hello}
    - {name: Ping that fails, ping: data=crash}
    - {name: Words are split and expanded, command: echo "a  b" $WORD '$MISSING' > *}
    - {name: Expansion off, command: {argv: [echo, $WORD], expand_argument_vars: false}}
    - {name: Standard input, command: {cmd: cat, stdin: "one\ntwo", strip_empty_ends: false}}
    - {name: Input without a newline, shell: {cmd: wc -c, stdin: abc, stdin_add_newline: false}}
    - {name: Another shell, shell: {cmd: "echo ${BASH_VERSION:+bash}", executable: /bin/bash}}
    - {name: Would create, shell: touch made creates=mad?, check_mode: true}
    - {name: Creates, shell: touch made creates=mad?}
    - {name: Has created, shell: touch made creates=mad?}
    - {name: Would not create, shell: touch made creates=mad?, check_mode: true}
    - {name: Removes, command: rm made removes=made}
    - {name: Has removed, command: rm made removes=made}
    - {name: Skipped in check mode, command: "true", check_mode: true}
    - {name: In a folder, command: pwd chdir=/usr}
    - {name: In a missing folder, command: pwd chdir=/missing}
    - {name: An exit code, shell: echo out; echo err >&2; exit 3}
    - {name: A signal, shell: kill -9 $$}
    - {name: No such program, command: /missing/program word}
    - {name: An open quote, command: {cmd: "echo 'a"}}
    - {name: Two commands, command: {cmd: a, argv: [b]}}
    - {name: Output just after the exit is kept, shell: (sleep 0.1; echo late) & echo early}
    - {name: Look up a user, getent: database=group key=root}
    - {name: Look up a stranger, getent: database=passwd key=stranger}
    - {name: Tolerate a stranger, getent: database=passwd key=stranger fail_key=false}
    - {name: No such database, getent: database=missing}
