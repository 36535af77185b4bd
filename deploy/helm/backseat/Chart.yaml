apiVersion: v2
name: backseat
description: A fleet of private desktops for agents, behind one address
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
