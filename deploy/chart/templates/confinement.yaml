{{- $site := .Release.Namespace }}
# Keeps the server's writes, exec and port forwarding to what belongs to its site.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $site }}-confinement
  labels: {{ include "tenure.labels" . }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: ["*"], apiVersions: ["*"], resources: ["*/*"], operations: ["*"]}
  matchConditions:
    - name: by-tenure
      expression: request.userInfo.username == '{{ include "tenure.account" . }}'
  variables:
    - name: isNamespace
      expression: request.resource.group == '' && request.resource.resource == 'namespaces'
    - name: isInNamespace
      expression: "!variables.isNamespace && request.?namespace.orValue('') != ''"
  validations:
    - expression: >-
        !variables.isInNamespace || request.namespace == '{{ $site }}' ||
        namespaceObject.metadata.?labels[?'tenure/site'].orValue('') == '{{ $site }}'
      message: Tenure may act only in {{ $site }}, and in namespaces labelled tenure/site={{ $site }}
      reason: Forbidden
    # Both before and after, so that it cannot adopt what is somebody else's.
    - expression: >-
        variables.isInNamespace || [object, oldObject].all(each,
          each == null || each.metadata.?labels[?'tenure/site'].orValue('') == '{{ $site }}')
      message: Tenure may touch a namespace, a volume or a queue only if it is labelled tenure/site={{ $site }}
      reason: Forbidden
    - expression: "!variables.isNamespace || request.name.startsWith('{{ $site }}-')"
      message: the names of Tenure's namespaces must begin with {{ $site }}-
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $site }}-confinement
  labels: {{ include "tenure.labels" . }}
spec:
  policyName: {{ $site }}-confinement
  validationActions: [Deny]
