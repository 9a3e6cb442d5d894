{v09: pb_hv, v10: pb_hv, v11: pb_hv, v12: pb_hv, v13: pb_hv, v14: pb_hv, v15: pb_hv, v16: pb_hv, v17: pb_hv, v18: pb_hv, v19: pb_hv}
