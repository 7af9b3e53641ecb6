# What every part shares. An overlay's component label names the part that its pods run.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, autoscaler.yaml]
