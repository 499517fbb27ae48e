# The CLI and the daemon. From the repository's root: docker build -f docker/Dockerfile -t syclcheck .
# scripts/try-fresh-root runs these steps without Docker, and knows only the instructions that are used here.
FROM debian:12-slim AS build
WORKDIR /src
COPY scripts/install-packages scripts/
RUN scripts/install-packages build
COPY . .
RUN cmake -S . -B build -G Ninja && cmake --build build && cmake --install build --prefix /usr/local --strip

FROM debian:12-slim
# A GPU's user-mode driver, such as intel-opencl-icd.
ARG DRIVER_PACKAGES=
RUN apt-get update && \
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      ca-certificates libpq5 libze1 ocl-icd-libopencl1 $DRIVER_PACKAGES && \
    rm -rf /var/lib/apt/lists/* && \
    useradd --uid 10001 --user-group --create-home --home-dir /var/lib/syclcheck syclcheck
COPY --from=build /usr/local /usr/local
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001
WORKDIR /var/lib/syclcheck
EXPOSE 7925
ENTRYPOINT ["syclcheck"]
