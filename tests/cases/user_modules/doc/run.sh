run ansible-doc greet
run ansible-doc -s greet
run ansible-doc -l ansible.legacy
run ansible-doc --json greet
quiet ansible-doc -l
mentions ansible.builtin.copy ansible.builtin.debug ansible.builtin.include_role greet
quiet ansible-doc lineinfile set_fact lineinfiel
mentions "MODULE ansible.builtin.lineinfile" "= path" "MODULE ansible.builtin.set_fact" "Did you mean 'lineinfile'?"
quiet ansible-doc -t lookup file
