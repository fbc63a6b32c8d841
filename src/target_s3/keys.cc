#include "target_s3/keys.h"

#include <chrono>
#include <format>

#include "sakia/uuid.h"

namespace sakia {
namespace {

constexpr size_t kHourUnit = 3;

/// In the order of `kDateUnits`. Microseconds are not padded, as in the keys of target-s3.
std::array<std::string, kDateUnits.size()> DateParts(Time time) {
  const auto second = std::chrono::floor<std::chrono::seconds>(time);
  return {std::format("{:%Y}", second),           std::format("{:%m}", second),
          std::format("{:%d}", second),           std::format("{:%H}", second),
          std::format("{:%M}", second),           std::format("{:%S}", second),
          std::to_string((time - second).count())};
}

}  // namespace

BatchKeys KeyNamer::Next(const std::string& stream, const Batch& batch) {
  const std::string& name = options_.name_override.empty() ? stream : options_.name_override;
  const auto date = DateParts(batch.start_time());

  std::string folders = WholeStream(name) + '/';
  for (const std::string& partition : options_.partitions) folders += partition + '/';
  folders += batch.partition();
  for (size_t unit = 0; unit < options_.folder_date_units; ++unit) {
    if (options_.named_date_folders) folders += std::format("{}=", kDateUnits[unit]);
    folders += date[unit] + '/';
  }

  std::string leaf = name.substr(name.rfind('/') + 1);
  for (size_t unit = 0; unit < options_.name_date_units; ++unit) {
    leaf += (unit == kHourUnit ? "-" : "") + date[unit];
  }
  if (batch.size() > 0) leaf += std::format("-part-{:05}", ++batch_counts_[name]);
  const std::string unique_leaf = leaf + '-' + NewUuid();

  return {
      .data = folders + (options_.append_uuid ? unique_leaf : leaf) + extension_,
      .rejects = std::format("{}/{}/{}.ndjson.gz", WholeStream("_rejects"), stream, unique_leaf)};
}

std::string KeyNamer::WholeStream(const std::string& stream) const {
  return options_.prefix.empty() ? stream : options_.prefix + '/' + stream;
}

}  // namespace sakia
