#include "pipeline/source/object_set.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <numeric>
#include <utility>

#include <arrow/util/string.h>

#include "pipeline/source/digest.h"
#include "sakia/error.h"
#include "store/location.h"

namespace sakia::pipeline {
namespace {

namespace fs = std::filesystem;

bool InShard(std::string_view key, const Shard& shard) {
  constexpr size_t kDigits = 15;
  return std::stoll(Sha256(key).substr(0, kDigits), nullptr, 16) % shard.count == shard.index;
}

}  // namespace

std::string FolderUrl(const Store& store) {
  const std::string url = store.Url("");
  return url.starts_with('/') ? fs::path(url).lexically_normal().native() : url;
}

arrow::Status CheckNotStopped(const std::stop_token& stop) {
  return stop.stop_requested() ? arrow::Status::Cancelled("run cancelled") : arrow::Status::OK();
}

arrow::Result<std::unique_ptr<ObjectSet>> ObjectSet::List(const SourcePlan& source,
                                                          const std::optional<Shard>& shard,
                                                          std::stop_token stop) {
  auto set = std::make_unique<ObjectSet>(source, std::move(stop));
  set->shard_ = shard;
  ARROW_RETURN_NOT_OK(set->Fill());
  set->counts_.listed = std::ssize(set->objects_);
  return set;
}

arrow::Status ObjectSet::Fill() {
  const std::string& url = source_.url;
  if (source_.listing == Listing::kRawPrefix) {
    return AddMatches(url, "", {.prefix = source_.raw_prefix});
  }
  ARROW_ASSIGN_OR_RAISE(const Location location, Location::Parse(url));
  const bool is_local = location.vendor == Vendor::kLocal;
  std::error_code ignored;
  if (is_local && fs::is_regular_file(location.path, ignored)) return AddOne(url);
  if (is_local && fs::is_directory(location.path, ignored)) return AddMatches(url, "", {});

  if (const size_t wildcard = url.find_first_of(is_local ? "*?[" : "*?");
      wildcard != std::string::npos) {
    const size_t start = url.rfind('/', wildcard) + 1;
    const std::string pattern = url.substr(start);
    const bool deep = pattern.contains('/') || pattern.contains("**");
    return AddMatches(url.substr(0, start), pattern, {pattern.substr(0, wildcard - start), deep});
  }
  if (is_local) return Error(ErrorKind::kNotFound, "the source ", url, " does not exist");
  if (url.ends_with('/') || location.path.empty()) return AddMatches(url, "", {});

  // It is one object or a folder. Try the likelier first: a role may have no right to the other.
  if (StemOf(url, source_.format)) {
    arrow::Status one = AddOne(url);
    if (KindOf(one) != ErrorKind::kNotFound) return one;
    ARROW_RETURN_NOT_OK(AddMatches(url, "", {}));
    return saw_any_ ? arrow::Status::OK() : one;
  }
  ARROW_RETURN_NOT_OK(AddMatches(url, "", {}));
  if (saw_any_) return arrow::Status::OK();
  const arrow::Status one = AddOne(url);
  return KindOf(one) == ErrorKind::kNotFound ? arrow::Status::OK() : one;  // An empty folder.
}

arrow::Status ObjectSet::Open(std::string folder) {
  StoreOptions options = source_.store;
  options.stop = stop_;
  ARROW_ASSIGN_OR_RAISE(store_, OpenStore(folder.empty() ? "." : folder, options));
  if (!folder.empty() && !folder.ends_with('/')) folder += '/';
  written_folder_ = std::move(folder);
  folder_url_ = FolderUrl(*store_);
  return arrow::Status::OK();
}

arrow::Status ObjectSet::AddOne(const std::string& url) {
  const size_t start = url.rfind('/') + 1;
  selector_.reset();
  ARROW_RETURN_NOT_OK(Open(url.substr(0, start)));
  ARROW_ASSIGN_OR_RAISE(ObjectInfo object, store_->Stat(url.substr(start)));
  Add(std::move(object));
  return arrow::Status::OK();
}

arrow::Status ObjectSet::AddMatches(std::string folder, const std::string& pattern,
                                    ListOptions listing) {
  ARROW_RETURN_NOT_OK(Open(std::move(folder)));
  const Selector& selector = selector_.emplace(source_, pattern);
  int64_t taken = 0;
  int64_t other_extensions = 0;
  ARROW_RETURN_NOT_OK(store_->List(listing, [&](ObjectInfo object) {
    saw_any_ = true;
    const Verdict verdict = selector.Judge(object.key);
    if (verdict == Verdict::kTaken) {
      ++taken;
      Add(std::move(object));
    } else if (verdict == Verdict::kLeftOut) {
      ++counts_.left_out;
    } else if (verdict != Verdict::kIgnored) {
      ++counts_.skipped;
      if (verdict == Verdict::kOtherExtension && object.size > 0) ++other_extensions;
    }
    return CheckNotStopped(stop_);
  }));
  prefix_ = std::move(listing.prefix);
  if (taken + counts_.left_out > 0 || other_extensions == 0) return arrow::Status::OK();
  return arrow::Status::Invalid(
      "the source ", source_.url, " holds ", other_extensions, " object(s), but none ends in ",
      arrow::internal::JoinStrings(ExtensionsOf(source_.format), " or "),
      "; correct source.format, or name them with a pattern such as *.txt");
}

void ObjectSet::Add(ObjectInfo object) {
  if (object.size == 0) {
    ++counts_.skipped;
  } else if (!shard_ || InShard(object.key, *shard_)) {
    urls_.push_back(folder_url_ + object.key);
    objects_.push_back(std::move(object));
  }
}

bool ObjectSet::WouldTake(const std::string& url) const {
  return selector_ && url.starts_with(folder_url_ + prefix_) &&
         selector_->Judge(url.substr(folder_url_.size())) == Verdict::kTaken;
}

Indexes ObjectSet::All() const {
  Indexes all(size());
  std::ranges::iota(all, 0);
  return all;
}

std::vector<postgres::ObjectId> ObjectSet::Ids(const Indexes& objects) const {
  std::vector<postgres::ObjectId> ids;
  ids.reserve(objects.size());
  for (const size_t i : objects) ids.push_back({urls_[i], objects_[i].size, objects_[i].etag});
  return ids;
}

void ObjectSet::SortByArrival(Indexes& objects) const {
  std::ranges::sort(objects, {}, [this](size_t i) { return std::pair(objects_[i].modified, i); });
}

int64_t ObjectSet::BytesOf(const Indexes& objects) const {
  int64_t bytes = 0;
  for (const size_t object : objects) bytes += Size(object);
  return bytes;
}

arrow::Result<std::shared_ptr<arrow::Buffer>> ObjectSet::Read(size_t object, int64_t offset,
                                                              int64_t length) {
  ARROW_RETURN_NOT_OK(CheckNotStopped(stop_));
  const auto start = std::chrono::steady_clock::now();
  auto bytes = store_->Read(objects_[object], offset, length);
  const int64_t micros = (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);
  // A lost update does no harm.
  if (micros < fastest_read_micros_) fastest_read_micros_ = micros;
  return bytes;
}

size_t ObjectSet::ReadsAtOnce() const {
  constexpr int64_t kMicrosBetweenReads = 100;
  const int64_t micros = fastest_read_micros_;
  if (micros == INT64_MAX) return kMinFetches;
  return std::clamp<int64_t>(micros / kMicrosBetweenReads, kMinFetches, kMaxFetches);
}

}  // namespace sakia::pipeline
