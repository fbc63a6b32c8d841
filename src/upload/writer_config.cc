// Reads a writer configuration into `PutOptions`. No message quotes a value that may be a secret.
#include <algorithm>
#include <array>

#include "base/json_file.h"
#include "sakia/error.h"
#include "sakia/put.h"
#include "store/environment.h"
#include "store/location.h"
#include "store/s3/settings.h"
#include "store/write_options.h"

namespace sakia {
namespace {

using Json = nlohmann::json;

constexpr auto kFields = std::to_array<std::string_view>(
    {"Authentication", "AccessKeyId", "SecretAccessKey", "SessionToken", "RoleArn", "ExternalId",
     "StsServiceUrl", "Region", "ServiceUrl", "ForcePathStyle", "BucketName", "CreateBucket", "Key",
     "Overwrite", "ContentType", "StorageClass", "Metadata"});

enum class SignIn : uint8_t { kAccessKey, kDefaultChain, kAssumeRole };

arrow::Status Wrong(std::string_view field, std::string_view reason) {
  return Error(ErrorKind::kConfig, "the field '", field, "' ", reason);
}

/// A string, number or boolean as text; `=Secrets.NAME` is that environment variable.
arrow::Result<std::string> TextOf(std::string_view field, const Json& value) {
  constexpr std::string_view kSecret = "=Secrets.";
  if (value.is_null()) return "";
  if (value.is_structured()) return Wrong(field, "must be a single value, not a list or an object");
  if (!value.is_string()) return value.dump();
  const auto& text = value.get_ref<const std::string&>();
  if (!text.starts_with(kSecret)) return text;
  const std::string variable = text.substr(kSecret.size());
  std::string secret = GetEnv(variable.c_str());
  if (!secret.empty()) return secret;
  return Wrong(field, "names the environment variable " + variable + ", which is not set");
}

class Fields {
 public:
  /// Names may be in any case. An unknown one is refused: a mistyped `Overwrite` would lose data.
  static arrow::Result<Fields> Of(const Json& config) {
    Fields fields;
    for (const auto& [name, value] : config.items()) {
      const auto* known = std::ranges::find(kFields, Fold(name), Fold);
      if (known == kFields.end()) return Wrong(name, "is unknown");
      if (!fields.values_.emplace(*known, &value).second) return Wrong(*known, "is given twice");
    }
    return fields;
  }

  /// Empty if the field is absent.
  arrow::Result<std::string> Text(std::string_view field) const {
    return values_.contains(field) ? TextOf(field, *values_.at(field)) : "";
  }

  /// Leaves a `setting` that has a value as it is.
  arrow::Status Fill(std::string_view field, std::string& setting) const {
    return setting.empty() ? Text(field).Value(&setting) : arrow::Status::OK();
  }

  arrow::Result<bool> Boolean(std::string_view field, bool fallback) const {
    ARROW_ASSIGN_OR_RAISE(const std::string text, Text(field).Map(Fold));
    if (text.empty()) return fallback;
    if (text == "true" || text == "false") return text == "true";
    return Wrong(field, "must be true or false");
  }

  arrow::Status AddMetadata(std::map<std::string, std::string>& metadata) const {
    if (!values_.contains("Metadata")) return arrow::Status::OK();
    const Json& given = *values_.at("Metadata");
    if (!given.is_object() && !given.is_null()) return Wrong("Metadata", "must be an object");
    for (const auto& [name, value] : given.items()) {
      ARROW_ASSIGN_OR_RAISE(std::string text, TextOf("Metadata." + name, value));
      metadata.emplace(name, std::move(text));
    }
    return arrow::Status::OK();
  }

 private:
  std::map<std::string_view, const Json*> values_;
};

arrow::Result<SignIn> ReadSignIn(const Fields& fields) {
  ARROW_ASSIGN_OR_RAISE(const std::string mode, fields.Text("Authentication"));
  const std::string name = Fold(mode);
  if (mode.empty() || mode == "0" || name == "accesskey") return SignIn::kAccessKey;
  if (mode == "1" || name == "defaultchain") return SignIn::kDefaultChain;
  if (mode == "2" || name == "assumerole") return SignIn::kAssumeRole;
  return Wrong("Authentication", "must be 0 (AccessKey), 1 (DefaultChain) or 2 (AssumeRole)");
}

arrow::Status ReadIdentity(const Fields& fields, S3Options& s3) {
  ARROW_ASSIGN_OR_RAISE(const SignIn mode, ReadSignIn(fields));
  if (mode == SignIn::kDefaultChain) return arrow::Status::OK();
  ARROW_RETURN_NOT_OK(fields.Fill("AccessKeyId", s3.access_key_id));
  ARROW_RETURN_NOT_OK(fields.Fill("SecretAccessKey", s3.secret_access_key));
  ARROW_RETURN_NOT_OK(fields.Fill("SessionToken", s3.session_token));
  if (s3.access_key_id.empty()) {
    if (mode == SignIn::kAccessKey)
      return Wrong("AccessKeyId", "is required with Authentication 0 (AccessKey), the default");
    if (!s3.secret_access_key.empty() || !s3.session_token.empty()) {
      return Wrong("AccessKeyId", "is required with SecretAccessKey or SessionToken");
    }
  } else if (s3.secret_access_key.empty()) {
    return Wrong("SecretAccessKey", "is required with AccessKeyId");
  }
  if (mode == SignIn::kAccessKey) return arrow::Status::OK();
  ARROW_RETURN_NOT_OK(fields.Fill("RoleArn", s3.role_arn));
  if (s3.role_arn.empty())
    return Wrong("RoleArn", "is required with Authentication 2 (AssumeRole)");
  ARROW_RETURN_NOT_OK(fields.Fill("ExternalId", s3.external_id));
  return fields.Fill("StsServiceUrl", s3.sts_endpoint);
}

arrow::Status ReadAddress(const Fields& fields, S3Options& s3) {
  const bool had_endpoint = !s3.endpoint.empty();
  ARROW_RETURN_NOT_OK(fields.Fill("ServiceUrl", s3.endpoint));
  ARROW_RETURN_NOT_OK(fields.Fill("Region", s3.region));
  if (s3.region.empty()) {
    if (s3.endpoint.empty()) return Wrong("Region", "is required when ServiceUrl is empty");
    s3.region = s3::kFirstRegion;
  }
  ARROW_ASSIGN_OR_RAISE(const bool path_style, fields.Boolean("ForcePathStyle", false));
  if (s3.addressing == Addressing::kAuto &&
      (path_style || (!had_endpoint && !s3.endpoint.empty()))) {
    s3.addressing = path_style ? Addressing::kPath : Addressing::kHost;
  }
  return arrow::Status::OK();
}

arrow::Status Read(const Json& config, PutOptions& options) {
  ARROW_ASSIGN_OR_RAISE(const Fields fields, Fields::Of(config));
  ARROW_RETURN_NOT_OK(ReadIdentity(fields, options.store.s3));
  ARROW_RETURN_NOT_OK(ReadAddress(fields, options.store.s3));

  ARROW_ASSIGN_OR_RAISE(const std::string bucket, fields.Text("BucketName"));
  if (bucket.empty()) return Wrong("BucketName", "is required");
  if (!IsName(bucket, ".-_"))
    return Wrong("BucketName", "must be letters, digits, '.', '-' and '_'");
  ARROW_ASSIGN_OR_RAISE(const std::string key, fields.Text("Key"));
  ARROW_RETURN_NOT_OK(options.SetDestination(BucketUrl(Vendor::kS3, bucket) + "/" + key));

  ARROW_ASSIGN_OR_RAISE(const bool create_bucket, fields.Boolean("CreateBucket", false));
  options.store.create_bucket = options.store.create_bucket || create_bucket;
  ARROW_ASSIGN_OR_RAISE(const bool overwrite, fields.Boolean("Overwrite", true));
  if (!overwrite) options.write.if_exists = IfExists::kRefuse;
  ARROW_RETURN_NOT_OK(fields.Fill("ContentType", options.write.content_type));
  ARROW_RETURN_NOT_OK(fields.Fill("StorageClass", options.write.storage_class));
  return fields.AddMetadata(options.write.metadata);
}

}  // namespace

arrow::Status PutOptions::ReadConfig(const std::string& json) {
  ARROW_ASSIGN_OR_RAISE(const Json config, ParseJsonObject(json, "the configuration"));
  return Read(config, *this);
}

arrow::Status PutOptions::ReadConfigFile(const std::filesystem::path& file) {
  ARROW_ASSIGN_OR_RAISE(const Json config, ReadJsonObject(file));
  return InContext(file.native(), Read(config, *this));
}

}  // namespace sakia
