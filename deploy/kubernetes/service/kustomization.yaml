# What the five gRPC services share.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../part, service.yaml]
patches:
  - path: deployment.yaml
