#include "singer/schema/string_format.h"

#include <algorithm>
#include <array>
#include <string>

#include <arpa/inet.h>

#include "format/temporal.h"
#include "singer/schema/pattern.h"

namespace sakia {
namespace {

constexpr const char* kDate = R"(\d{4}-\d\d-\d\d)";
constexpr const char* kTime = R"(\d\d:\d\d:\d\d(\.\d+)?(z|[+-]\d\d:\d\d))";

/// Whether all of `text` matches, in any case.
class WholeMatch {
 public:
  explicit WholeMatch(const std::string& pattern)
      : pattern_(Pattern::Compile("(?i)^(?:" + pattern + ")\\z")) {}

  bool operator()(std::string_view text) const {
    return pattern_.ok() && pattern_->Search(text).value_or(false);
  }

 private:
  arrow::Result<Pattern> pattern_;
};

/// A second of 60 is valid only at the end of a day in UTC.
bool IsTemporal(std::string_view text, TemporalKind kind) {
  const std::optional<Temporal> read = Temporal::Parse(text, kind);
  return read && (read->second < 60 || read->MicrosSinceMidnight() < 1'000'000);
}

bool IsDateTime(std::string_view text) {
  static const WholeMatch kShape(std::string(kDate) + 't' + kTime);
  return kShape(text) && IsTemporal(text, TemporalKind::kDateTime);
}

bool IsDate(std::string_view text) {
  static const WholeMatch kShape(kDate);
  return kShape(text) && IsTemporal(text, TemporalKind::kDate);
}

bool IsTime(std::string_view text) {
  static const WholeMatch kShape(kTime);
  return kShape(text) && IsTemporal(text, TemporalKind::kTime);
}

bool IsUuid(std::string_view text) {
  static const WholeMatch kShape("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  return kShape(text);
}

bool IsEmail(std::string_view text) {
  static const WholeMatch kShape(R"(([^\s@.]+(\.[^\s@.]+)*|"[^"]+")@[^\s@]+)");
  return kShape(text);
}

template <int Family>
bool IsAddress(std::string_view text) {
  in6_addr address{};
  return !text.contains('\0') && inet_pton(Family, std::string(text).c_str(), &address) == 1;
}

bool IsRegex(std::string_view text) { return Pattern::Compile(text).ok(); }

constexpr auto kFormats = std::to_array<StringFormat>({{"date-time", IsDateTime},
                                                       {"date", IsDate},
                                                       {"time", IsTime},
                                                       {"uuid", IsUuid},
                                                       {"email", IsEmail},
                                                       {"ipv4", IsAddress<AF_INET>},
                                                       {"ipv6", IsAddress<AF_INET6>},
                                                       {"regex", IsRegex}});

}  // namespace

const StringFormat* FindStringFormat(std::string_view name) {
  const auto* found = std::ranges::find(kFormats, name, &StringFormat::name);
  return found == kFormats.end() ? nullptr : found;
}

}  // namespace sakia
