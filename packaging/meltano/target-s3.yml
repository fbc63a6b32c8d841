# For `meltano add --from-ref target-s3.yml target-s3`, with the wheel in the project's wheels/.
# `make format` generates this file from `target-s3 --about`.
name: target-s3
namespace: target_s3
variant: sakia
description: Write Singer streams to S3 or a folder, as JSON, JSONL, CSV or Parquet.
pip_url: --no-index --find-links ${MELTANO_PROJECT_ROOT}/wheels sakia==0.1.0
executable: target-s3
capabilities:
- about
- stream-maps
- schema-flattening
- batch
settings_group_validation:
- - format.format_type
settings:
- name: format.format_type
  kind: options
  options:
  - label: json
    value: json
  - label: jsonl
    value: jsonl
  - label: csv
    value: csv
  - label: parquet
    value: parquet
- name: format.format_parquet.get_schema_from_tap
  kind: boolean
  description: 'False gives undeclared properties columns too. Default: true.'
- name: format.format_parquet.validate
  kind: boolean
  description: 'An undeclared property keeps the type of its first value. Default: false.'
- name: format.format_json
  kind: object
- name: format.format_csv
  kind: object
- name: compression
  kind: options
  options:
  - label: gzip
    value: gzip
  - label: none
    value: none
  - label: zstd
    value: zstd
  - label: snappy
    value: snappy
  description: 'Wraps a text object; compresses Parquet''s pages. Snappy is for Parquet only. Default:
    "gzip".'
- name: compression_level
  kind: integer
  description: 1 to 9 for gzip, 1 to 19 for zstd. The default is 1, except for zstd in Parquet, where
    it is quicker than 1 and up to an eighth larger.
- name: datetime_error_treatment
  kind: options
  options:
  - label: 'null'
    value: 'null'
  - label: max
    value: max
  - label: error
    value: error
  description: 'What becomes of a date that cannot be read. Default: "null".'
- name: prefix
  kind: string
  description: The first folders of every key.
- name: stream_name_path_override
  kind: string
  description: Stands in keys for the stream's name.
- name: partition_by
  kind: array
  description: Fixed folders after the stream's name.
- name: partition_by_field
  kind: array
  description: Hive folders from each record's values, such as country or created_at:day.
- name: rejects_destination
  kind: string
  description: Another location for the rejects, with the same sign-in and encryption.
- name: append_date_to_prefix
  kind: boolean
  description: 'Adds folders for the date. Default: true.'
- name: append_date_to_prefix_grain
  kind: options
  options:
  - label: year
    value: year
  - label: month
    value: month
  - label: day
    value: day
  - label: hour
    value: hour
  - label: minute
    value: minute
  - label: second
    value: second
  - label: microsecond
    value: microsecond
  description: 'The last of the date''s folders. Default: "day".'
- name: partition_name_enabled
  kind: boolean
  description: 'Names the date''s folders as in year=2027. Default: false.'
- name: append_date_to_filename
  kind: boolean
  description: 'Adds the date to each name. Default: true.'
- name: append_date_to_filename_grain
  kind: options
  options:
  - label: year
    value: year
  - label: month
    value: month
  - label: day
    value: day
  - label: hour
    value: hour
  - label: minute
    value: minute
  - label: second
    value: second
  - label: microsecond
    value: microsecond
  description: 'The last unit of the date in a name. Default: "day".'
- name: append_uuid
  kind: boolean
  description: 'Adds a UUID to each name, so that no run replaces another''s objects. Default: true.'
- name: use_raw_stream_name
  kind: boolean
  description: 'Writes each stream as one object, named as the stream is. Default: false.'
- name: include_process_date
  kind: boolean
  description: 'Adds the _PROCESS_DATE column. Default: false.'
- name: max_batch_size
  kind: integer
  description: 'Records per object. Default: 10000.'
- name: max_batch_bytes
  kind: integer
  description: Bytes of input per object.
- name: max_batch_age
  kind: integer
  description: 'Minutes after which every open batch is written. Default: 5.0.'
- name: destination
  kind: string
  description: A folder, or an s3://, az:// or gs:// URL, instead of cloud_provider.
- name: create_bucket
  kind: boolean
  description: 'Creates the bucket at the first write, if it is missing. Default: false.'
- name: storage_class
  kind: string
  description: Such as STANDARD_IA on S3, NEARLINE at Google or Cool on Azure.
- name: metadata
  kind: object
  description: Names and values, in ASCII, that are stored with each object.
- name: sse
  kind: string
  description: 'Server-side encryption on S3: AES256, aws:kms or aws:kms:dsse.'
- name: sse_kms_key_id
  kind: string
  description: The KMS key that encrypts.
- name: checksum
  kind: options
  options:
  - label: crc32c
    value: crc32c
  - label: md5
    value: md5
  description: 'What S3 checks each body against: by default crc32c on AWS, else md5.'
- name: cloud_provider.cloud_provider_type
  kind: options
  options:
  - label: aws
    value: aws
- name: cloud_provider.aws.aws_bucket
  kind: string
- name: cloud_provider.aws.aws_region
  kind: string
- name: cloud_provider.aws.aws_access_key_id
  kind: string
  sensitive: true
- name: cloud_provider.aws.aws_secret_access_key
  kind: string
  sensitive: true
- name: cloud_provider.aws.aws_session_token
  kind: string
  sensitive: true
- name: cloud_provider.aws.aws_profile_name
  kind: string
- name: cloud_provider.aws.aws_role_arn
  kind: string
- name: cloud_provider.aws.aws_external_id
  kind: string
  sensitive: true
- name: cloud_provider.aws.aws_sts_endpoint_override
  kind: string
- name: cloud_provider.aws.aws_endpoint_override
  kind: string
- name: add_record_metadata
  kind: boolean
  description: 'Adds the seven _sdc columns to each record. Default: false.'
- name: validate_records
  kind: boolean
  description: 'Checks each record against its stream''s schema. Default: true.'
- name: on_invalid_record
  kind: options
  options:
  - label: fail
    value: fail
  - label: reject
    value: reject
  description: 'Whether an invalid record ends the run, or goes to the rejects. Default: "fail".'
- name: process_activate_version_messages
  kind: boolean
  description: 'Passes ACTIVATE_VERSION messages to the sinks. Default: true.'
- name: max_memory_mb
  kind: integer
  description: 'When open batches hold this many MiB of input in all, the largest closes. Default: 96.'
- name: batch_size_rows
  kind: integer
  description: Records per batch, unless the target's own setting says otherwise.
- name: load_method
  kind: options
  options:
  - label: append-only
    value: append-only
  - label: upsert
    value: upsert
  - label: overwrite
    value: overwrite
  description: 'How records join those that are already stored. Default: "append-only".'
- name: stream_maps
  kind: object
  description: Filters, renames, copies and changes streams and their properties.
- name: stream_map_config
  kind: object
  description: Values that expressions read as config['name'].
- name: faker_config
  kind: object
  description: 'Ignored: Faker is not supported.'
- name: flattening_enabled
  kind: boolean
  description: 'Lifts the members of nested objects to the top level. Default: false.'
- name: flattening_max_depth
  kind: integer
  description: How many levels are lifted. Required with flattening_enabled.
- name: flattening_separator
  kind: string
  description: 'Joins the names of a lifted member. Default: "__".'
- name: flattening_max_key_length
  kind: integer
  description: 'A lifted name of this length or more is shortened. Default: 255.'
- name: batch_config.storage.root
  kind: string
  description: The folder that holds the files, whatever their URLs say.
