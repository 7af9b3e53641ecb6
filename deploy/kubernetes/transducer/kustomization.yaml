apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -transducer
labels:
  - pairs: { app.kubernetes.io/component: transducer }
    includeSelectors: true
resources: [../service]
