# Set the three secrets, in the environment or in .env, then `docker compose up --build`.
name: whichside

x-part: &part
  image: whichside
  pull_policy: never
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 4g
  networks: [inner]
  # The metrics port opens once a part has warmed up.
  healthcheck: &healthcheck
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9464/metrics')"]
    interval: 10s
    timeout: 5s
    start_period: 5m

x-inner-environment: &inner-environment
  WHICHSIDE_SERVICE_TOKEN: ${WHICHSIDE_SERVICE_TOKEN:?set it to a long random string}
  WHICHSIDE_METRICS_LISTEN: 0.0.0.0:9464

x-service: &service
  <<: *part
  environment:
    <<: *inner-environment
    WHICHSIDE_LISTEN: 0.0.0.0:50051

# A name resolves to all its replicas, so `--scale synthesis=3` spreads the calls.
x-peers: &peers
  WHICHSIDE_REDIS_URL: redis://redis:6379
  WHICHSIDE_REDIS_PASSWORD: ${WHICHSIDE_REDIS_PASSWORD:?set it to a long random string}
  WHICHSIDE_SYNTHESIS_ADDRESS: dns:///synthesis:50051
  WHICHSIDE_TRANSDUCER_ADDRESS: dns:///transducer:50051
  WHICHSIDE_ILP_ADDRESS: dns:///ilp:50051
  WHICHSIDE_DREAMING_ADDRESS: dns:///dreaming:50051
  WHICHSIDE_COMPLOG_ADDRESS: dns:///complog:50051

services:
  redis:
    image: redis:7.2-bookworm
    command:
      - redis-server
      - --port
      - "6379"
      - --requirepass
      - ${WHICHSIDE_REDIS_PASSWORD:?set it to a long random string}
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --save
      - ""
      - --maxmemory
      - 2gb
    environment:
      REDISCLI_AUTH: ${WHICHSIDE_REDIS_PASSWORD:?set it to a long random string}
    user: redis
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    volumes: ["jobs:/data"]
    networks: [inner]
    healthcheck:
      test: [CMD-SHELL, redis-cli -p 6379 ping | grep PONG]
      interval: 5s
      timeout: 5s

  synthesis: { <<: *service, command: [run, synthesis] }
  transducer: { <<: *service, command: [run, transducer] }
  ilp: { <<: *service, command: [run, ilp] }
  dreaming: { <<: *service, command: [run, dreaming] }
  complog: { <<: *service, command: [run, complog] }

  worker:
    <<: *part
    command: [run, worker]
    environment:
      <<: [*inner-environment, *peers]
    # Parts find each other in any order. This one is for stopping: each drains before those it uses.
    depends_on: [redis, synthesis, transducer, ilp, dreaming, complog]

  gateway:
    <<: *part
    build: { context: ., dockerfile: deploy/Dockerfile }
    command: [run, gateway]
    environment:
      <<: *peers
      WHICHSIDE_LISTEN: 0.0.0.0:8000
      WHICHSIDE_API_KEY: ${WHICHSIDE_API_KEY:?set it to a long random string}
    ports: ["${WHICHSIDE_PUBLISH:-127.0.0.1:8000}:8000"]
    networks: [inner, outer]
    depends_on: [worker]
    healthcheck:
      <<: *healthcheck
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]

networks:
  inner: { internal: true }
  outer: {}

volumes:
  jobs: {}
