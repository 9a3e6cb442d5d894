{v19: extra}
