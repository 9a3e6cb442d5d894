where: fallback
nested: {b: 2}
