{v12: vars_file, v13: vars_file, v14: vars_file, v15: vars_file, v16: vars_file, v17: vars_file, v18: vars_file, v19: vars_file}
