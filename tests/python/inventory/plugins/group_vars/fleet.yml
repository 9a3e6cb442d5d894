contested: from group_vars
