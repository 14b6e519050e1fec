apiVersion: v2
name: tenure
description: Shares a cluster's GPUs among groups
type: application
version: 0.1.0
kubeVersion: ">=1.34.0-0"
