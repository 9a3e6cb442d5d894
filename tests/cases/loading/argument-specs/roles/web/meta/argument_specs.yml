argument_specs:
  main:
    short_description: Start it
    options:
      port: {type: int}
  stop:
    options:
      grace: {required: true}
