role: from host_vars
