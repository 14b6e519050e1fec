# A cordoned node keeps its work and takes no more.
pools: [{name: main, nodes: [{name: n, gpus: 8}]}]
groups: [{name: a}]
workloads: [{id: w, count: 2, every: 20, group: a, at: 0, gpus: 1, duration: 500}]
events: [{at: 10, cordon: n}, {at: 100, uncordon: n}]
expect: {starts: {w1: [0], w2: [100]}, evictions: 0}
