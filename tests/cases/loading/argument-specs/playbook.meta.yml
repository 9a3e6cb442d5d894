argument_specs:
  Serve:
    options:
      port: {required: true}
