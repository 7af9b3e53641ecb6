# Anyone may reach the gateway and the metrics. Only our own pods may reach Redis and gRPC.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: whichside
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: whichside }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8000 }, { port: 9464 }]
    - ports: [{ port: 6379 }, { port: 50051 }]
      from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: whichside }
