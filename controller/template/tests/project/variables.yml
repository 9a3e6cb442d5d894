s: a,b,c
n: 3
f: 1.0
l: [3, 1, 2]
d: {b: 1, a: x}
us: [{n: a, "on": true}, {n: b, "on": false}]
t: true
z: null
ll: [[1, 2], [3]]
ind: "{{ n + 1 }}"
boom: "{{ nope }}"
k: {items: 1, x: 2}
lazy: {a: 1, b: "{{ nope }}", c: "{{ n }}"}
lazy_list: [1, "{{ nope }}"]
alias: "{{ lazy }}"
itself: "{{ itself }}"
ping: "{{ pong }}"
pong: ["{{ ping }}"]
sibling: {a: 1, b: "{{ sibling.a + 1 }}"}
broken: "{{ 1 / 0 }}"
omitted: "{{ omit }}"
with_omit: {a: "{{ omit }}", b: 1}
unsafe: !unsafe "{{ n }}"
expression: n == 3
day: 2020-01-02
moment: 2020-01-02 03:04:05
lines: "one\n\ntwo\n"
prose: The well-known quick brown fox jumps over the extraordinarily lazy dog, again and again.
people:
  - {name: Ann, team: ops, age: 40, keys: [k1, k2], home: {city: Oslo, rooms: [1]}}
  - {name: bob, team: Dev, age: 25, keys: [], home: {city: Rome, rooms: [2, 3]}}
  - {name: Cy, team: OPS, age: 25, keys: [k3], home: {city: Bern, rooms: []}}
base: {a: {x: 1, list: [1, 2, 2]}, b: [1]}
patch: {c: 0, a: {y: 2, list: [2, 3]}, b: [2]}
addresses: [192.168.1.5, 10.0.0.0/8, 10.1.2.3/24, host.example, "::1", "2001:db8::5/64", "fe80::1/10", 8.8.8.8, "", true, 42540766412265424405338506004571095040/64]
