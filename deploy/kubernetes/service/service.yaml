apiVersion: v1
kind: Service
metadata:
  name: whichside
spec:
  # Headless, so that a client sees every replica and spreads its calls over them.
  clusterIP: None
  ports:
    - { name: grpc, port: 50051 }
