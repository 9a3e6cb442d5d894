all:
  hosts:
    first: {number: 1, os: Free-BSD, tags: {team: ops, spare: ""}}
    second: {number: 2, tags: [a, b]}
