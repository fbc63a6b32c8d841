# From the project's root: docker build -f packaging/Dockerfile -t sakia:0.1.0 .

FROM mambaorg/micromamba:2 AS build
USER root
RUN apt-get update && apt-get install -y --no-install-recommends make
WORKDIR /source
COPY . .
RUN make package PACK="--only tarball" \
    && mkdir /opt/sakia && tar xf dist/*.tar.gz -C /opt/sakia --strip-components=1

FROM debian:stable-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists
COPY --from=build /opt/sakia /opt/sakia
ENV PATH=/opt/sakia/bin:$PATH
USER 65532:65532
ENTRYPOINT ["sakia"]
