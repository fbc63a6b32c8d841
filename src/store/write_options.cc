#include "store/write_options.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include <arrow/util/string.h>

#include "sakia/error.h"

namespace sakia {
namespace {

struct StorageClass {
  Vendor vendor;
  std::string_view name;
  std::string_view long_name{};
  std::string_view number{};
};

constexpr auto kStorageClasses = std::to_array<StorageClass>({
    {Vendor::kS3, "STANDARD", "Standard", "1"},
    {Vendor::kS3, "STANDARD_IA", "StandardInfrequentAccess", "2"},
    {Vendor::kS3, "ONEZONE_IA", "OneZoneInfrequentAccess", "3"},
    {Vendor::kS3, "INTELLIGENT_TIERING", "IntelligentTiering", "4"},
    {Vendor::kS3, "GLACIER_IR", "GlacierInstantRetrieval", "5"},
    {Vendor::kS3, "GLACIER", "GlacierFlexibleRetrieval", "6"},
    {Vendor::kS3, "DEEP_ARCHIVE", "GlacierDeepArchive", "7"},
    {Vendor::kS3, "REDUCED_REDUNDANCY", "ReducedRedundancy", "8"},
    {Vendor::kGoogle, "STANDARD"},
    {Vendor::kGoogle, "NEARLINE"},
    {Vendor::kGoogle, "COLDLINE"},
    {Vendor::kGoogle, "ARCHIVE"},
    {Vendor::kAzure, "Hot"},
    {Vendor::kAzure, "Cool"},
    {Vendor::kAzure, "Cold"},
    {Vendor::kAzure, "Archive"},
});

/// The stores' limits of 2 and 8 KiB, less the entry by which an upload knows its own object.
constexpr size_t kMaxS3MetadataBytes = 2000;
constexpr size_t kMaxOtherMetadataBytes = 8000;

arrow::Result<std::string> ResolveStorageClass(Vendor vendor, const std::string& given) {
  const std::string folded = Fold(given);
  if (given.empty() || given == "0" || folded == "default") return "";
  std::string choices;
  for (const StorageClass& known : kStorageClasses) {
    if (known.vendor != vendor && vendor != Vendor::kLocal) continue;
    const bool named = folded == Fold(known.name) || folded == Fold(known.long_name);
    if ((named && !folded.empty()) || given == known.number) return std::string(known.name);
    choices.append(choices.empty() ? "" : ", ").append(known.name);
  }
  return Error(ErrorKind::kConfig, "the storage class '", given,
               "' (--storage-class, StorageClass or storage_class) is unknown here; use one of ",
               choices);
}

/// Whether a header would carry `text` unchanged.
bool FitsHeader(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }) &&
         !text.starts_with(' ') && !text.ends_with(' ');
}

arrow::Status CheckMetadataEntry(Vendor vendor, const std::string& name, const std::string& value) {
  const auto refuse = [&](std::string_view reason) {
    return Error(ErrorKind::kConfig, "the metadata '", name, "' ", reason);
  };
  // A name may start with an underscore.
  if (vendor == Vendor::kAzure && (!IsName("a" + name, "_") || std::isdigit(name[0]) != 0)) {
    return refuse("needs a name of letters, digits and '_' on Azure, with no digit first");
  }
  if (name.empty() || !IsName("a" + name, "!#$%&'*+-.^_`|~")) {
    return refuse("needs a name of ASCII letters, digits, '-', '_' and '.'");
  }
  if (Fold(name) == "sakiaupload") return refuse("has a name that Sakia uses itself");
  if (!FitsHeader(value))
    return refuse("needs a value in printable ASCII, with no space at its ends");
  return arrow::Status::OK();
}

arrow::Status ResolveMetadata(Vendor vendor, std::map<std::string, std::string>& metadata) {
  size_t bytes = 0;
  for (const auto& [name, value] : std::exchange(metadata, {})) {
    ARROW_RETURN_NOT_OK(CheckMetadataEntry(vendor, name, value));
    if (!metadata.emplace(arrow::internal::AsciiToLower(name), value).second) {
      return Error(ErrorKind::kConfig, "the metadata '", name,
                   "' is given twice; names ignore case");
    }
    bytes += name.size() + value.size();
  }
  const size_t limit = vendor == Vendor::kS3 ? kMaxS3MetadataBytes : kMaxOtherMetadataBytes;
  if (bytes <= limit) return arrow::Status::OK();
  return Error(ErrorKind::kConfig, "the metadata has ", bytes, " bytes; the limit is ", limit);
}

arrow::Result<std::string> ResolveEncryption(Vendor vendor, const WriteOptions& options) {
  const bool has_key = !options.sse_kms_key_id.empty();
  if (options.sse.empty() && !has_key) return "";
  if (vendor != Vendor::kS3) {
    return Error(
        ErrorKind::kConfig,
        "sse and sse_kms_key_id are for s3:// alone; this store cannot encrypt as they ask");
  }
  if (!FitsHeader(options.sse_kms_key_id)) {
    return Error(ErrorKind::kConfig, "sse_kms_key_id is not a key's id, alias or ARN");
  }
  std::string sse = arrow::internal::AsciiToLower(options.sse.empty() ? "aws:kms" : options.sse);
  if (sse == "aws:kms" || sse == "aws:kms:dsse") return sse;
  if (sse != "aes256")
    return Error(ErrorKind::kConfig, "sse must be AES256, aws:kms or aws:kms:dsse");
  if (has_key) return Error(ErrorKind::kConfig, "sse_kms_key_id needs the sse aws:kms, not AES256");
  return "AES256";
}

}  // namespace

arrow::Result<WriteOptions> ResolveWriteOptions(Vendor vendor, WriteOptions options) {
  options.content_type = arrow::internal::TrimString(options.content_type);
  if (!FitsHeader(options.content_type)) {
    return Error(ErrorKind::kConfig, "the content type must be printable ASCII, such as text/csv");
  }
  ARROW_ASSIGN_OR_RAISE(options.storage_class, ResolveStorageClass(vendor, options.storage_class));
  ARROW_RETURN_NOT_OK(ResolveMetadata(vendor, options.metadata));
  ARROW_ASSIGN_OR_RAISE(options.sse, ResolveEncryption(vendor, options));
  return options;
}

std::string Fold(std::string_view name) {
  std::string folded = arrow::internal::AsciiToLower(name);
  std::erase_if(folded, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return folded;
}

}  // namespace sakia
