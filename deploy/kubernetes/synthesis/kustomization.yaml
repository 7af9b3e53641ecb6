apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -synthesis
labels:
  - pairs: { app.kubernetes.io/component: synthesis }
    includeSelectors: true
resources: [../service]
