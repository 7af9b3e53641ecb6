apiVersion: apps/v1
kind: Deployment
metadata:
  name: whichside
spec:
  template:
    spec:
      containers:
        - name: whichside
          env:
            - { name: WHICHSIDE_LISTEN, value: "0.0.0.0:50051" }
            - name: WHICHSIDE_SERVICE_TOKEN
              valueFrom:
                secretKeyRef: { name: whichside, key: service-token }
          ports:
            - { name: grpc, containerPort: 50051 }
          readinessProbe:
            grpc: { port: 50051 }
            timeoutSeconds: 5
