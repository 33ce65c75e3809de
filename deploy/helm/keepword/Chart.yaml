apiVersion: v2
name: keepword
description: Keepword as a shared gateway in front of an LLM provider.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"
