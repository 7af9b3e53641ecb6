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
            - name: WHICHSIDE_SERVICE_TOKEN
              valueFrom:
                secretKeyRef: { name: whichside, key: service-token }
            - name: WHICHSIDE_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: { name: whichside, key: redis-password }
