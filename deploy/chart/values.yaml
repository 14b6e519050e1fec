# Built from deploy/image/Containerfile. Every workload's pod pulls it too, for the kit that it holds.
image: ""
# Names of Secrets in this namespace, for that image and for workloads' images.
pullSecrets: []
# Added to the file that `tenure serve --kubernetes` reads: route, tolerate, patience, drivers.
settings: {}

# The domain under which workspaces and services are reached, each at a host of its own.
# Behind an ingress that ends TLS, write it as https://apps.example.edu.
appsDomain: ""
# A Secret in this namespace whose key sign-in.yaml is the file for --sign-in. Its other keys lie
# beside that file, in /etc/tenure-sign-in.
signInSecret: ""
# The folder for --workspace-programs, which holds JupyterLab and VS Code. Mount it with extraVolumes.
programs: ""

# How the server looks up linked Unix accounts:
#   none   it does not
#   files  in its node's /etc/passwd and /etc/group, as they are when its pod starts
#   sssd   through the socket of its node's sssd
accounts: none

# The volume of the data folder. Uninstalling leaves it.
data:
  existingClaim: ""
  storageClass: "" # the cluster's default
  accessMode: ReadWriteOnce
  size: 20Gi
  # How the server's user comes to own its folder:
  #   initContainer  a container that runs as root hands it over; works on any volume that root can write
  #   fsGroup        the kubelet opens the volume to the server's group, once; needs a driver that
  #                  supports it, and passes the "restricted" Pod Security Standard
  ownership: initContainer

# With neither of these, the database is SQLite, in the data folder.
postgresql:
  # A Secret in this namespace with the key `url`, and `password` unless the URL holds it.
  existingSecret: ""
  # Or one instance in this namespace, with no replica and no backups of its own.
  bundled: false
  image: postgres:15
  storageClass: ""
  size: 10Gi

# Runs a second server, which is not Ready until it takes over. It needs PostgreSQL, and a
# ReadWriteMany data volume on which file locks work between nodes.
standby: false

service:
  type: ClusterIP
  port: 80

# Made if `host` is set. It routes that host, and every host under appsDomain, to the server.
ingress:
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

# For the server's pod, as in any pod's spec.
resources:
  requests: {cpu: 250m, memory: 256Mi}
nodeSelector: {}
tolerations: []
extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
