# Room that a time limit frees goes to the best match, like any other.
pools: [{name: main, nodes: [{name: n, gpus: 8}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 8}}]}
workloads:
  - {id: r, group: a, at: 0, gpus: 8, duration: 500, time_limit: 100}
  - {id: one, group: a, at: 1, gpus: 1, duration: 100}
  - {id: eight, group: a, at: 2, gpus: 8, duration: 100}
expect: {starts: {eight: [100], one: [200]}, failed: {r: 100}}
