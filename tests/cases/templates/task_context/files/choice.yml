found: in files
