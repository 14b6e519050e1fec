# An express entry with room but no loan is passed over.
pools: [{name: main, nodes: [{name: n, count: 5, gpus: 4}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 20}}]}
  - {name: b}
  - {name: c}
workloads:
  - {id: r, group: b, at: 0, gpus: 4, duration: 500}
  - {id: e, group: b, at: 1, gpus: 4, duration: 10}
  - {id: s, group: c, at: 20, gpus: 1, duration: 10}
events: [{at: 10, promote: e}]
expect: {starts: {s: [20], e: [500]}}
