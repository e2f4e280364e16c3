# docs/install.md says how to build and use this image.
FROM debian:12-slim AS build
COPY . /src
RUN /src/dev package

FROM debian:12-slim
COPY --from=build /src/build/brokersim_*.deb /tmp/
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/brokersim_*.deb \
    && rm -rf /tmp/brokersim_*.deb /var/lib/apt/lists/*
COPY packaging/docker-entrypoint.sh /usr/local/bin/
WORKDIR /data
ENTRYPOINT ["docker-entrypoint.sh"]
CMD ["--help"]
