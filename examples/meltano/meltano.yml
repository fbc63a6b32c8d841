# Copy the wheel into wheels/ here, then: meltano install && meltano run tap-orders target-s3
# Before you set a key, add the full definition, which marks the secrets:
#   meltano add --from-ref ../../packaging/meltano/target-s3.yml target-s3
default_environment: dev
send_anonymous_usage_stats: false

plugins:
  extractors:
    - name: tap-orders # Replays a file. Any Singer tap can take its place.
      namespace: tap_orders
      executable: ./tap-orders
      capabilities: [state]
  loaders:
    - name: target-s3
      namespace: target_s3
      variant: sakia
      pip_url: --no-index --find-links ${MELTANO_PROJECT_ROOT}/wheels sakia
      executable: target-s3
      config:
        prefix: raw
        format:
          format_type: parquet
        compression: zstd

environments:
  - name: dev
    config:
      plugins:
        loaders:
          - name: target-s3
            config:
              destination: ${MELTANO_PROJECT_ROOT}/output
  - name: prod # Signs in as the AWS CLI would: variables, a profile or the machine's role.
    config:
      plugins:
        loaders:
          - name: target-s3
            config:
              cloud_provider:
                cloud_provider_type: aws
                aws:
                  aws_bucket: my-lake
                  aws_region: eu-west-1
