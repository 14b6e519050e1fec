{{- $site := .Release.Namespace }}
# Closes the ways round Tenure's admission in the projects' namespaces, to the cluster's admins too.
# Deleting a pod and scaling stay open: Tenure sees the one, and admits each pod of the other.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $site }}-admission
  labels: {{ include "tenure.labels" . }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: ["", apps, batch, resource.k8s.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources:
          - namespaces
          - namespaces/status # as of a pod, an update of the status can change labels
          - namespaces/finalize
          - pods
          - pods/status
          - pods/ephemeralcontainers
          - pods/resize
          - replicationcontrollers
          - deployments
          - replicasets
          - statefulsets
          - daemonsets
          - jobs
          - cronjobs
          - resourceclaims
          - resourceclaimtemplates
      - apiGroups: [networking.k8s.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources: [networkpolicies]
  matchConditions:
    - name: not-by-tenure
      expression: request.userInfo.username != '{{ include "tenure.account" . }}'
  variables:
    - name: isPod
      expression: request.resource.resource == 'pods'
    - name: isNamespace
      expression: request.resource.resource == 'namespaces'
    - name: byController
      expression: >-
        request.userInfo.username == 'system:kube-controller-manager' ||
        ['deployment-controller', 'replicaset-controller', 'replication-controller', 'job-controller',
         'cronjob-controller', 'statefulset-controller', 'daemon-set-controller',
         'resource-claim-controller', 'namespace-controller', 'generic-garbage-collector'
        ].exists(name, request.userInfo.username == 'system:serviceaccount:kube-system:' + name)
    - name: isGated
      expression: object.spec.?schedulingGates.orValue([]).exists(gate, gate.name == 'tenure/admission')
    - name: keepsMarks
      expression: >-
        [[object.metadata.?labels.orValue({}), oldObject.metadata.?labels.orValue({})],
         [object.metadata.?annotations.orValue({}), oldObject.metadata.?annotations.orValue({})]
        ].all(pair, pair.all(marks, marks.all(key,
          !key.startsWith('tenure/') || pair[0][?key] == pair[1][?key])))
  validations:
    - expression: request.operation == 'UPDATE' || variables.byController
      messageExpression: >-
        'only Tenure may ' + request.operation.lowerAscii() + ' ' + request.resource.resource +
        ' of its projects: use the tenure command or the console'
      reason: Forbidden
    - expression: request.operation != 'CREATE' || !variables.isPod || variables.isGated
      message: a controller's pod must wait at the scheduling gate tenure/admission
      reason: Forbidden
    - expression: >-
        request.operation != 'UPDATE' || !variables.isPod || variables.isGated ||
        !oldObject.spec.?schedulingGates.orValue([]).exists(gate, gate.name == 'tenure/admission')
      message: only Tenure may remove the scheduling gate tenure/admission
      reason: Forbidden
    - expression: >-
        request.operation != 'UPDATE' || request.?subResource.orValue('') == 'status' ||
        variables.isNamespace || variables.byController || object.spec == oldObject.spec
      messageExpression: >-
        'only Tenure may change the spec of ' + request.resource.resource +
        ' of its projects: use the tenure command or the console'
      reason: Forbidden
    # A Deployment's controller copies its annotations to its ReplicaSets.
    - expression: >-
        request.operation != 'UPDATE' || (variables.byController && !variables.isPod) ||
        variables.keepsMarks
      message: only Tenure may change labels and annotations that begin with tenure/
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $site }}-admission
  labels: {{ include "tenure.labels" . }}
spec:
  policyName: {{ $site }}-admission
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchLabels: {tenure/site: {{ quote $site }}}
---
# The binding above judges a namespace by its new labels, and so would miss the label's removal.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $site }}-admission-label
  labels: {{ include "tenure.labels" . }}
spec:
  policyName: {{ $site }}-admission
  validationActions: [Deny]
  matchResources:
    objectSelector:
      matchLabels: {tenure/site: {{ quote $site }}}
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [namespaces, namespaces/*]}
