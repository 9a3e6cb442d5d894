{v13: role, v14: role, v15: role, v16: role, v17: role, v18: role, v19: role}
