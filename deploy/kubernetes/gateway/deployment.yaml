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
            - { name: WHICHSIDE_LISTEN, value: "0.0.0.0:8000" }
            - name: WHICHSIDE_API_KEY
              valueFrom:
                secretKeyRef: { name: whichside, key: api-key }
            - name: WHICHSIDE_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: { name: whichside, key: redis-password }
          ports:
            - { name: http, containerPort: 8000 }
          # Not /readyz: while a service is down, the gateway must stay in reach to say which.
          readinessProbe:
            httpGet: { port: http, path: /healthz }
            timeoutSeconds: 5
          # Gives the cluster time to stop sending new connections.
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] }
