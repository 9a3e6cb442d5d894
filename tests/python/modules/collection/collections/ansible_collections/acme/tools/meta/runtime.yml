plugin_routing:
  module_utils:
    former: {redirect: acme.tools.sums}
