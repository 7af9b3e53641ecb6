apiVersion: v1
kind: Service
metadata:
  name: whichside
spec:
  ports:
    - { name: http, port: 80, targetPort: http }
