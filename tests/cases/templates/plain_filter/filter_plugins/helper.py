HELPER = "not a plugin"
