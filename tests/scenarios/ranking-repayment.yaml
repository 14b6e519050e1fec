# b had to be killed to give a loan back, so c's newer request goes first.
pools: [{name: main, lending: open, nodes: [{name: n, gpus: 1}]}]
groups: [{name: a, budgets: [{pool: main, min: {gpus: 1}}]}, {name: b}, {name: c}]
workloads:
  - {id: stubborn, group: b, at: 0, gpus: 1, duration: 500, stop_takes: 100}
  - {id: owner, group: a, at: 10, gpus: 1, duration: 60}
  - {id: newer, group: c, at: 50, gpus: 1, duration: 50}
expect: {starts: {owner: [40], newer: [100], stubborn: [0, 150]}}
