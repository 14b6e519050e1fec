# How Tenure reads the ResourceSlices of each DRA driver, and what it may ask of it.
# docs/kubernetes.md has the keys. A site's own profiles come before these.
drivers:
  - driver: hami-core-gpu.project-hami.io
    device_class: hami-core-gpu.project-hami.io
    type: hami-gpu
    share: cores

  # It has no capacity for a share of the SMs, so its cards are given whole.
  - driver: gpu.nvidia.com
    device_class: gpu.nvidia.com
    type: gpu

  - driver: gpu.nvidia.com
    device_class: mig.nvidia.com
    type: mig
    mig_profile: profile
