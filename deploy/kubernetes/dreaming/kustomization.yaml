apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -dreaming
labels:
  - pairs: { app.kubernetes.io/component: dreaming }
    includeSelectors: true
resources: [../service]
