plugin: fleet
keyed_groups:
  - {key: zone, prefix: zone}
