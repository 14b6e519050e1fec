# Work that is promoted during a grace still goes first.
pools: [{name: main, nodes: [{name: n, gpus: 8}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 8}}]}
workloads:
  - {id: r, group: a, at: 0, gpus: 8, duration: 500, time_limit: 100, stop_takes: 20}
  - {id: old, group: a, at: 1, gpus: 8, duration: 100}
  - {id: vip, group: a, at: 2, gpus: 8, duration: 100}
events: [{at: 110, promote: vip}]
expect: {starts: {vip: [120]}, failed: {r: 120}}
