apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -gateway
labels:
  - pairs: { app.kubernetes.io/component: gateway }
    includeSelectors: true
resources: [../part, service.yaml]
patches:
  - path: deployment.yaml
