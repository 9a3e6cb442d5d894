found: in vars
