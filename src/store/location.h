// Takes apart the URL or path that names a place in a store.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <arrow/result.h>

namespace sakia {

inline constexpr auto kAzureSchemes =
    std::to_array<std::string_view>({"az", "azure", "adl", "abfs", "abfss"});
/// What follows the account's name in its host.
inline constexpr auto kAzureDomains =
    std::to_array<std::string_view>({".blob.core.windows.net", ".dfs.core.windows.net",
                                     ".blob.fabric.microsoft.com", ".dfs.fabric.microsoft.com"});

enum class Vendor : uint8_t { kLocal, kS3, kGoogle, kAzure };

struct Location {
  /// Every error is `ErrorKind::kConfig`, and does not repeat `text`, which may hold a password.
  static arrow::Result<Location> Parse(std::string_view text);

  Vendor vendor;
  std::string bucket{};  ///< Empty for a local path.
  std::string path{};    ///< In a bucket, it starts with no slash.
  /// Of an Azure URL that names its account, such as `shop.blob.core.windows.net`.
  std::string account_host{};
};

/// Such as `s3://lake`.
std::string BucketUrl(Vendor vendor, std::string_view bucket);

/// Whether `text` starts with a letter or digit, and goes on with those and `punctuation`.
bool IsName(std::string_view text, std::string_view punctuation);

}  // namespace sakia
