// Turns a location into the store behind it.
#include "sakia/store.h"

#include "sakia/error.h"
#include "store/azure/azure_store.h"
#include "store/local_store.h"
#include "store/location.h"
#include "store/s3/s3_store.h"
#include "store/s3/settings.h"
#include "store/write_options.h"

namespace sakia {
namespace {

constexpr int64_t kMinPartBytes = int64_t{5} << 20;
constexpr int64_t kMaxPartBytes = int64_t{5} << 30;

}  // namespace

arrow::Result<std::shared_ptr<Store>> OpenStore(std::string_view location,
                                                const StoreOptions& options) {
  ARROW_ASSIGN_OR_RAISE(Location place, Location::Parse(location));
  if (options.part_bytes < kMinPartBytes || options.part_bytes > kMaxPartBytes) {
    return Error(ErrorKind::kConfig, "the part size (--part-size) must be from 5 MiB to 5 GiB");
  }
  if (options.parts_in_flight < 1) {
    return Error(ErrorKind::kConfig, "at least one part must be allowed in flight");
  }
  if (place.vendor == Vendor::kLocal) return OpenLocalStore(place.path);

  std::string& prefix = place.path;
  while (prefix.ends_with('/')) prefix.pop_back();
  if (const arrow::Status status = CheckKey(prefix); !prefix.empty() && !status.ok()) {
    return Error(ErrorKind::kConfig, "the prefix of ", BucketUrl(place.vendor, place.bucket), ": ",
                 status.message());
  }
  if (place.vendor == Vendor::kAzure) return azure::OpenStore(place, options);
  ARROW_ASSIGN_OR_RAISE(const s3::Settings settings,
                        s3::ResolveSettings(place.bucket, options.s3, place.vendor));
  return s3::OpenStore(settings, prefix, options);
}

arrow::Status CheckWriteOptions(std::string_view location, const WriteOptions& options) {
  // A malformed location is for `OpenStore` to report.
  const auto place = Location::Parse(location);
  return place.ok() ? ResolveWriteOptions(place->vendor, options).status() : arrow::Status::OK();
}

}  // namespace sakia
