dependencies: [circle]
