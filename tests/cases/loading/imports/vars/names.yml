first: outer
