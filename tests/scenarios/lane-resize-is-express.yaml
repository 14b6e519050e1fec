# A resized job goes ahead of older waiting work, and holds the lane until it fits.
pools: [{name: main, nodes: [{name: n, gpus: 8}]}]
groups: [{name: a}]
workloads:
  - {id: other, group: a, at: 0, gpus: 4, duration: 200}
  - {id: grows, group: a, at: 1, gpus: 4, duration: 300}
  - {id: small, group: a, at: 2, gpus: 1, duration: 50}
events: [{at: 100, resize: {id: grows, gpus: 8}}]
expect: {starts: {grows: [1, 200], small: [500]}}
