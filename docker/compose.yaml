# A fleet's daemon with PostgreSQL and Prometheus. docker/start makes the password and the tokens, and starts it.
name: syclcheck

services:
  daemon:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # As the entry point, so that `docker compose run daemon ERRAND` works on the same database.
    entrypoint: [syclcheckd, --listen, "0.0.0.0:7925", --database, "postgresql://syclcheck@database/syclcheck"]
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD:?run docker/start}
    ports: ["${SYCLCHECK_ADDRESS:-127.0.0.1}:7925:7925"]
    volumes: ["state:/var/lib/syclcheck"]
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    restart: unless-stopped
    depends_on:
      database: {condition: service_healthy}

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: syclcheck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run docker/start}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: while the image sets the database up, a passing server answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, syclcheck]
      interval: 5s
      retries: 24
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v2.53.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../server/alerts.yml:/etc/prometheus/alerts.yml:ro
      - metrics:/prometheus
    secrets: [prometheus-token]
    restart: unless-stopped

secrets:
  prometheus-token:
    file: secrets/prometheus-token

volumes:
  database:
  metrics:
  state:
