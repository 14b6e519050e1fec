# It starts once the Spot has left, and fails with its node.
pools: [{name: main, nodes: [{name: n, gpus: 4}]}]
groups: [{name: a}]
workloads:
  - {id: spot, group: a, tier: spot, at: 0, gpus: 4, duration: 1000, stop_takes: 10}
  - {id: paid, group: a, tier: on_demand, at: 100, gpus: 4, duration: 1000}
  - {id: late, group: a, tier: on_demand, at: 105, gpus: 1, duration: 10}
events: [{at: 200, node_down: n}]
expect: {starts: {paid: [110]}, refused: {late: 105}, failed: {spot: 110, paid: 200}}
