apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -ilp
labels:
  - pairs: { app.kubernetes.io/component: ilp }
    includeSelectors: true
resources: [../service]
