# A config: two replicas that share one claim, behind a Service. See docs/deployments.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: chat
spec:
  replicas: 2
  selector:
    matchLabels: {app: chat}
  template:
    metadata:
      labels:
        app: chat
        platform-go/dra-claim-name: '{{ gpuClaimName "serve" }}'
    spec:
      containers:
        - name: server
          image: registry.example/llm/chat:2
          ports: [{containerPort: 8000}]
          resources:
            limits: {cpu: 2, memory: 8Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: chat
spec:
  selector: {app: chat}
  ports: [{port: 80, targetPort: 8000}]
