# Two labs share one machine with 8 GPUs. Apply this with: tenure apply examples/site.yaml
pools:
  - name: default    # the pool that holds the machine
    lending: open    # lend all that is idle, and take it back at once
    grace: 10s       # from notice (SIGTERM) to kill

groups:
  - name: vision
    budgets:
      - {pool: default, min: {gpus: 4}}
  - name: nlp
    budgets:
      - {pool: default, min: {gpus: 4}}

projects:
  - {name: segmentation, group: vision}
  - {name: translation, group: nlp}
