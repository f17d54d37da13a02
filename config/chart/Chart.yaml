apiVersion: v2
name: joulemap
description: Learns what a node's load costs in watts, and tells the scheduler
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [energy, power, scheduling]
annotations:
  artifacthub.io/license: Apache-2.0
