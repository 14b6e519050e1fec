apiVersion: v1
kind: ServiceAccount
metadata:
  name: tenure
  namespace: {{ quote .Release.Namespace }}
  labels: {{ include "tenure.labels" . }}
---
# RBAC cannot name namespaces that do not exist yet. confinement.yaml keeps the writes to the site's.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Namespace }}-server
  labels: {{ include "tenure.labels" . }}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [""], resources: [pods/exec, pods/portforward], verbs: [get, create]}
  - {apiGroups: [""], resources: [events], verbs: [list, watch]}
  - {apiGroups: [""], resources: [secrets], verbs: [create, patch, delete]}
  - apiGroups: [""]
    resources: [namespaces, persistentvolumes, persistentvolumeclaims, configmaps, services]
    verbs: [get, list, create, patch, delete]
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [watch]}
  - {apiGroups: [resource.k8s.io], resources: [resourceslices], verbs: [get, list, watch]}
  - {apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [get, list, create, patch, delete]}
  - {apiGroups: [apps], resources: [deployments], verbs: [get, list, create, patch, delete]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, create, patch, delete]}
  - {apiGroups: [scheduling.volcano.sh], resources: [queues], verbs: [get, list, create, patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ .Release.Namespace }}-server
  labels: {{ include "tenure.labels" . }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ .Release.Namespace }}-server}
subjects:
  - {kind: ServiceAccount, name: tenure, namespace: {{ quote .Release.Namespace }}}
{{- with .Values.pullSecrets }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: tenure
  namespace: {{ quote $.Release.Namespace }}
  labels: {{ include "tenure.labels" $ }}
rules:
  - {apiGroups: [""], resources: [secrets], resourceNames: {{ toJson . }}, verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: tenure
  namespace: {{ quote $.Release.Namespace }}
  labels: {{ include "tenure.labels" $ }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenure}
subjects:
  - {kind: ServiceAccount, name: tenure, namespace: {{ quote $.Release.Namespace }}}
{{- end }}
