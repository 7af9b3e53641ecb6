apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -complog
labels:
  - pairs: { app.kubernetes.io/component: complog }
    includeSelectors: true
resources: [../service]
