dependencies:
  - role: base
  - role: base
    colour: "{{ flavour }} blue"
