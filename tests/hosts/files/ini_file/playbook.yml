- hosts: h1
  become: true
  gather_facts: false
  tasks:
    - community.general.ini_file: {path: /srv/t/1, section: a, option: x, value: "2", mode: "0600"}
    - community.general.ini_file: {path: /srv/t/2, section: a, option: x, value: "1", ignore_spaces: true}
    - community.general.ini_file: {path: /srv/t/3, section: a, option: "y", value: "3", no_extra_spaces: true}
    - community.general.ini_file: {path: /srv/t/4, section: a, option: "y", value: "3", modify_inactive_option: false}
    - community.general.ini_file: {path: /srv/t/5, section: a, option: list, values: ["2", "3", "4"]}
    - community.general.ini_file: {path: /srv/t/6, section: a, option: list, value: "3", exclusive: false}
    - community.general.ini_file: {path: /srv/t/7, section: a, option: list, value: "3"}
    - community.general.ini_file: {path: /srv/t/8, section: a, option: list, value: "1", state: absent, exclusive: false}
    - community.general.ini_file: {path: /srv/t/9, section: a, option: list, state: absent}
    - community.general.ini_file: {path: /srv/t/10, section: a, state: absent}
    - community.general.ini_file: {path: /srv/t/11, section: c, option: z, value: ""}
    - community.general.ini_file: {path: /srv/t/12, option: other, value: "2"}
    - community.general.ini_file: {path: /srv/t/13, section: a, option: bare, allow_no_value: true}
    - community.general.ini_file: {path: /srv/t/14, section: b, section_has_values: [{option: id, value: "2"}], option: z, value: "1"}
    - community.general.ini_file: {path: /srv/t/15, section: b, section_has_values: [{option: id, value: "3"}], option: z, value: "1"}
    - community.general.ini_file: {path: /srv/t/16, section: a, option: x, value: "1"}
    - community.general.ini_file: {path: /srv/t/new/file, section: a, option: x, value: "1"}
