#include "target_s3/store_settings.h"

#include "sakia/error.h"

namespace sakia {
namespace {

constexpr std::string_view kProperties = R"(
  "destination": {
    "type": ["string", "null"], "minLength": 1,
    "description": "A folder, or an s3://, az:// or gs:// URL, instead of cloud_provider."},
  "create_bucket": {
    "type": ["boolean", "null"], "default": false,
    "description": "Creates the bucket at the first write, if it is missing."},
  "storage_class": {
    "type": ["string", "integer", "null"],
    "description": "Such as STANDARD_IA on S3, NEARLINE at Google or Cool on Azure."},
  "metadata": {
    "type": ["object", "null"], "additionalProperties": {"type": ["string"]},
    "description": "Names and values, in ASCII, that are stored with each object."},
  "sse": {
    "type": ["string", "null"],
    "description": "Server-side encryption on S3: AES256, aws:kms or aws:kms:dsse."},
  "sse_kms_key_id": {"type": ["string", "null"], "description": "The KMS key that encrypts."},
  "checksum": {
    "type": ["string", "null"], "enum": ["crc32c", "md5"],
    "description": "What S3 checks each body against: by default crc32c on AWS, else md5."},
  "cloud_provider": {
    "type": ["object", "null"],
    "description": "The bucket, and how to sign in to it.",
    "properties": {
      "cloud_provider_type": {"type": ["string", "null"], "enum": ["aws"]},
      "aws": {"type": ["object", "null"], "properties": {
        "aws_bucket": {"type": ["string", "null"], "minLength": 1},
        "aws_region": {"type": ["string", "null"]},
        "aws_access_key_id": {"type": ["string", "null"], "secret": true, "writeOnly": true},
        "aws_secret_access_key": {"type": ["string", "null"], "secret": true, "writeOnly": true},
        "aws_session_token": {"type": ["string", "null"], "secret": true, "writeOnly": true},
        "aws_profile_name": {"type": ["string", "null"]},
        "aws_role_arn": {"type": ["string", "null"]},
        "aws_external_id": {"type": ["string", "null"], "secret": true, "writeOnly": true},
        "aws_sts_endpoint_override": {"type": ["string", "null"]},
        "aws_endpoint_override": {"type": ["string", "null"]}}}}}
)";

arrow::Result<std::string> ReadLocation(const Config& config) {
  if (config.Has("destination")) return config.String("destination");
  if (!config.Has("cloud_provider")) {
    return Error(ErrorKind::kConfig, "the setting 'cloud_provider' or 'destination' is required");
  }
  for (const char* setting : {"cloud_provider.cloud_provider_type", "cloud_provider.aws.aws_bucket",
                              "cloud_provider.aws.aws_region"}) {
    if (config.Has(setting)) continue;
    return Error(ErrorKind::kConfig, "the setting '", setting, "' is required");
  }
  return "s3://" + config.String("cloud_provider.aws.aws_bucket");
}

Checksum ReadChecksum(const Config& config) {
  if (!config.Has("checksum")) return Checksum::kAuto;
  return config.String("checksum") == "md5" ? Checksum::kMd5 : Checksum::kCrc32c;
}

S3Options ReadS3Options(const Config& config) {
  const auto aws = [&](const std::string& name) {
    return config.String("cloud_provider.aws." + name);
  };
  return {.region = aws("aws_region"),
          .endpoint = aws("aws_endpoint_override"),
          .profile = aws("aws_profile_name"),
          .access_key_id = aws("aws_access_key_id"),
          .secret_access_key = aws("aws_secret_access_key"),
          .session_token = aws("aws_session_token"),
          .role_arn = aws("aws_role_arn"),
          .external_id = aws("aws_external_id"),
          .sts_endpoint = aws("aws_sts_endpoint_override"),
          .checksum = ReadChecksum(config)};
}

WriteOptions ReadWriteOptions(const Config& config) {
  const std::optional<int64_t> class_number = config.Integer("storage_class");
  return {.storage_class =
              class_number ? std::to_string(*class_number) : config.String("storage_class"),
          .metadata = config.Members("metadata"),
          .sse = config.String("sse"),
          .sse_kms_key_id = config.String("sse_kms_key_id")};
}

}  // namespace

std::string_view StoreSettings::SchemaProperties() { return kProperties; }

arrow::Result<StoreSettings> StoreSettings::Read(const Config& config) {
  StoreSettings settings{
      .options = {.s3 = ReadS3Options(config), .create_bucket = config.Boolean("create_bucket")},
      .write = ReadWriteOptions(config)};
  ARROW_ASSIGN_OR_RAISE(settings.location, ReadLocation(config));
  ARROW_RETURN_NOT_OK(CheckWriteOptions(settings.location, settings.write));
  return settings;
}

}  // namespace sakia
