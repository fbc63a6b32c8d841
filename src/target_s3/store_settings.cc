#include "target_s3/store_settings.h"

#include "sakia/error.h"

namespace sakia {
namespace {

constexpr std::string_view kProperties = R"(
  "destination": {
    "type": ["string", "null"], "minLength": 1,
    "description": "A folder or s3://bucket/prefix, instead of the cloud provider's bucket."},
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

S3Options ReadS3Options(const Config& config) {
  const auto aws = [&](const std::string& name) {
    return config.String("cloud_provider.aws." + name);
  };
  return {.region = aws("aws_region"),
          .endpoint = aws("aws_endpoint_override"),
          .profile = aws("aws_profile_name"),
          .access_key_id = aws("aws_access_key_id"),
          .secret_access_key = aws("aws_secret_access_key"),
          .session_token = aws("aws_session_token")};
}

}  // namespace

std::string_view StoreSettings::SchemaProperties() { return kProperties; }

arrow::Result<StoreSettings> StoreSettings::Read(const Config& config) {
  StoreSettings settings{.options = {.s3 = ReadS3Options(config)}};
  ARROW_ASSIGN_OR_RAISE(settings.location, ReadLocation(config));
  return settings;
}

}  // namespace sakia
