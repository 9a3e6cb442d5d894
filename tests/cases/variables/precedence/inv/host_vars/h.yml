{v08: inv_hv, v09: inv_hv, v10: inv_hv, v11: inv_hv, v12: inv_hv, v13: inv_hv, v14: inv_hv, v15: inv_hv, v16: inv_hv, v17: inv_hv, v18: inv_hv, v19: inv_hv}
