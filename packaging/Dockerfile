# From the project's root: docker build -f packaging/Dockerfile -t sakia:0.1.0 .

FROM mambaorg/micromamba:2 AS build
USER root
RUN apt-get update && apt-get install -y --no-install-recommends make
WORKDIR /opt/sakia
COPY . .
RUN make build
# The programs find their libraries by path, so each keeps its place. DuckDB is loaded at run time.
RUN mkdir /image \
    && loaded="build/bin/sakia build/bin/target-s3 .cache/env/lib/libduckdb.so" \
    && ldd $loaded | grep -o "$PWD/[^ :]*" | xargs realpath -s | sort -u \
       | xargs cp -L --parents -t /image \
    && for path in $loaded .cache/env/ssl .cache/env/share/zoneinfo; do \
         cp -RL --parents "$PWD/$path" /image; \
       done

FROM debian:stable-slim
COPY --from=build /image/opt/sakia /opt/sakia
ENV PATH=/opt/sakia/build/bin:$PATH
USER 65532:65532
ENTRYPOINT ["sakia"]
