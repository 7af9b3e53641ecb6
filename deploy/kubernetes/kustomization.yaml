# Needs a Secret named "whichside" with the keys api-key, service-token and redis-password.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs: { app.kubernetes.io/name: whichside }
    includeSelectors: true
images:
  - name: whichside
    newTag: 0.1.0
resources:
  - redis.yaml
  - network.yaml
  - synthesis
  - transducer
  - ilp
  - dreaming
  - complog
  - worker
  - gateway
configMapGenerator:
  - name: whichside
    literals:
      - WHICHSIDE_METRICS_LISTEN=0.0.0.0:9464
      - WHICHSIDE_REDIS_URL=redis://whichside-redis:6379
      - WHICHSIDE_SYNTHESIS_ADDRESS=dns:///whichside-synthesis:50051
      - WHICHSIDE_TRANSDUCER_ADDRESS=dns:///whichside-transducer:50051
      - WHICHSIDE_ILP_ADDRESS=dns:///whichside-ilp:50051
      - WHICHSIDE_DREAMING_ADDRESS=dns:///whichside-dreaming:50051
      - WHICHSIDE_COMPLOG_ADDRESS=dns:///whichside-complog:50051
