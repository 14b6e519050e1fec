# A promoted job that cannot start before the maintenance does not hold up one that can.
pools: [{name: main, nodes: [{name: n, gpus: 8}]}]
groups: [{name: a}]
workloads:
  - {id: long, group: a, at: 1, gpus: 8, duration: 100, time_limit: 2000}
  - {id: brief, group: a, at: 10, gpus: 1, duration: 50, time_limit: 100}
events:
  - {at: 0, maintenance: {node: n, from: 1000, until: 1500}}
  - {at: 5, promote: long}
expect: {starts: {brief: [10], long: [1500]}}
