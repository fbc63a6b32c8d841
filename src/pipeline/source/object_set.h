// The objects of a source, as one listing saw them.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "format/read/reader.h"
#include "pipeline/plan.h"
#include "pipeline/run.h"
#include "pipeline/source/selector.h"
#include "postgres/ledger.h"
#include "sakia/store.h"

namespace sakia::pipeline {

/// Numbers of objects in an `ObjectSet`.
using Indexes = std::vector<size_t>;

/// Numbered in key order. A read gets the version that was listed, or fails.
class ObjectSet final : public Inputs {
 public:
  /// Borrows `source`. A request to `stop` ends the listing, and fails later reads.
  static arrow::Result<std::unique_ptr<ObjectSet>> List(const SourcePlan& source,
                                                        const std::optional<Shard>& shard,
                                                        std::stop_token stop);
  ObjectSet(const SourcePlan& source, std::stop_token stop)
      : source_(source), stop_(std::move(stop)) {}

  const SourcePlan& source() const { return source_; }
  size_t size() const { return objects_.size(); }
  Indexes All() const;
  const ObjectInfo& info(size_t object) const { return objects_[object]; }
  /// As ledgers know them. They borrow from this set.
  std::vector<postgres::ObjectId> Ids(const Indexes& objects) const;
  int64_t BytesOf(const Indexes& objects) const;
  /// By last-modified, and then by key.
  void SortByArrival(Indexes& objects) const;
  /// `listed`, `skipped` and `left_out`.
  const ObjectCounts& counts() const { return counts_; }

  /// The source's URL as written, up to where the keys start.
  const std::string& written_folder() const { return written_folder_; }
  /// Whether a later listing would take an object at this URL.
  bool WouldTake(const std::string& url) const;

  std::string Name(size_t object) const override { return urls_[object]; }
  int64_t Size(size_t object) const override { return objects_[object].size; }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(size_t object, int64_t offset,
                                                     int64_t length) override;
  size_t ReadsAtOnce() const override;

 private:
  arrow::Status Fill();
  arrow::Status Open(std::string folder);
  arrow::Status AddOne(const std::string& url);
  arrow::Status AddMatches(std::string folder, const std::string& pattern, ListOptions listing);
  void Add(ObjectInfo object);

  const SourcePlan& source_;
  const std::stop_token stop_;
  std::optional<Shard> shard_;
  std::shared_ptr<Store> store_;
  std::string written_folder_;
  std::string folder_url_;
  std::optional<Selector> selector_;
  std::string prefix_;

  std::vector<ObjectInfo> objects_;
  std::vector<std::string> urls_;
  ObjectCounts counts_;
  bool saw_any_ = false;
  /// Tells the distance to the store, apart from how busy it is.
  std::atomic<int64_t> fastest_read_micros_ = INT64_MAX;
};

/// The one spelling of a store's folder, which ends in a slash: `./in` and `in/` are the same.
std::string FolderUrl(const Store& store);

/// Fails with `StatusCode::Cancelled` after a request.
arrow::Status CheckNotStopped(const std::stop_token& stop);

}  // namespace sakia::pipeline
