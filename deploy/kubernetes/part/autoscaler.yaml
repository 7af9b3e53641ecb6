apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: whichside
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: whichside }
  minReplicas: 1
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 100 }
