# In the second that the head starts, what is left of the room is for sale.
pools: [{name: main, nodes: [{name: n, gpus: 8}]}]
groups:
  - {name: a}
  - {name: b}
workloads:
  - {id: r, group: a, at: 0, gpus: 8, duration: 100}
  - {id: e, group: a, at: 1, gpus: 4, duration: 100}
  - {id: d, group: b, at: 100, gpus: 2, duration: 10, tier: on_demand}
events: [{at: 10, promote: e}]
expect: {starts: {d: [100], e: [100]}}
