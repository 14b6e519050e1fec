# When use falls, the long borrower becomes guaranteed before the older short one.
pools: [{name: main, lending: open, nodes: [{name: n, count: 3, gpus: 4}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 4}}]}
  - {name: b, budgets: [{pool: main, min: {gpus: 8}}]}
workloads:
  - {id: g, group: a, at: 0, gpus: 4, duration: 50}
  - {id: s, group: a, at: 1, gpus: 4, duration: 1000, time_limit: 30m}
  - {id: l, group: a, at: 2, gpus: 4, duration: 1000}
  - {id: o, group: b, at: 100, gpus: 4, duration: 100, count: 2}
expect: {notices: {s: [100], l: []}}
