all:
  vars: {v01: inv_all, v02: inv_all, v03: inv_all, v04: inv_all, v05: inv_all, v06: inv_all, v07: inv_all, v08: inv_all, v09: inv_all, v10: inv_all, v11: inv_all, v12: inv_all, v13: inv_all, v14: inv_all, v15: inv_all, v16: inv_all, v17: inv_all, v18: inv_all, v19: inv_all}
  children:
    g:
      vars: {v02: inv_group, v03: inv_group, v04: inv_group, v05: inv_group, v06: inv_group, v07: inv_group, v08: inv_group, v09: inv_group, v10: inv_group, v11: inv_group, v12: inv_group, v13: inv_group, v14: inv_group, v15: inv_group, v16: inv_group, v17: inv_group, v18: inv_group, v19: inv_group}
      hosts:
        h: {v07: inv_host, v08: inv_host, v09: inv_host, v10: inv_host, v11: inv_host, v12: inv_host, v13: inv_host, v14: inv_host, v15: inv_host, v16: inv_host, v17: inv_host, v18: inv_host, v19: inv_host}
