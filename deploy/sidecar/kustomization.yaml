# kubectl apply -k deploy/sidecar
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml]
images:
  - {name: keepword, newName: registry.example.com/keepword, newTag: 0.1.0}
  - {name: chat-app, newName: registry.example.com/chat-app, newTag: 1.0.0}
configMapGenerator:
  - name: keepword-policy
    files: [policy.yaml]
    options: {disableNameSuffixHash: true}  # a changed policy reloads in place, with no restart
