# The reservation's holder is stopped by an older job of its own group, so the reservation lapses.
pools: [{name: main, reserve_after: 60s, nodes: [{name: n, gpus: 12}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 4}}]}
  - {name: b}
workloads:
  - {id: base, group: a, at: 0, gpus: 2, duration: 100000}
  - {id: r, group: b, at: 0, gpus: 7, duration: 200}
  - {id: first, group: a, at: 1, gpus: 4, duration: 100}
  - {id: three, group: a, at: 100, gpus: 3, duration: 100}
  - {id: eight, group: a, at: 101, gpus: 8, duration: 100}
expect: {running: [{at: 350, group: a, gpus: 5}]}
