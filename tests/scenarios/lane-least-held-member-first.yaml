# The member who holds nothing goes ahead of an older request from one who holds a GPU.
pools: [{name: main, nodes: [{name: n, gpus: 2}]}]
groups: [{name: a, order: least_held}]
workloads:
  - {id: long, group: a, user: u1, at: 0, gpus: 1, duration: 1000}
  - {id: brief, group: a, user: u1, at: 0, gpus: 1, duration: 100}
  - {id: older, group: a, user: u1, at: 10, gpus: 1, duration: 50}
  - {id: newer, group: a, user: u2, at: 20, gpus: 1, duration: 50}
expect: {starts: {newer: [100], older: [150]}}
