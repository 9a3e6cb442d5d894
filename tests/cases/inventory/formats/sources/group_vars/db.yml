motto: from group_vars
