dependencies: [usher]
