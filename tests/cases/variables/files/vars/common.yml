where: common
derived: "from {{ where }}"
nested: {a: 1}
