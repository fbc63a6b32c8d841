// Some objects of a source, as one table with the columns that one sink needs.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "base/progress.h"
#include "format/read/reader.h"
#include "pipeline/source/object_set.h"
#include "sql/table.h"

namespace sakia::pipeline {

using PurposeOf = std::function<Purpose(std::string_view column)>;

/// What to read, and what became of it. A query may make several passes at once.
struct Reading {
  Indexes objects{};  ///< In the order of reading.
  int64_t max_rows = INT64_MAX;
  Progress* progress = nullptr;
  std::stop_token stop{};

  std::atomic<int64_t> rows = 0;  ///< Of the longest pass.
  std::atomic<bool> failed = false;
};

class SourceTable {
 public:
  /// Borrows `objects`.
  SourceTable(ObjectSet& objects, PurposeOf purpose_of);

  /// Finds the schema anew. No pass may be open.
  arrow::Status Survey(const Indexes& objects, Reader::Extent extent);
  /// If not, a pass fails where it meets what would change the schema.
  bool is_proven() const { return is_proven_; }
  const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }
  /// The names of the columns that the survey met, needed or not.
  const std::set<std::string>& names_seen() const { return names_seen_; }

  /// Adds a column with no type and no values, until the next survey, unless it exists.
  void AddNullColumn(const std::string& name);

  /// Borrows `reading`, whose objects may change between passes. Safe on any thread.
  sql::Table View(Reading& reading) const;

 private:
  class Pass;

  Purpose NotePurpose(std::string_view column);

  ObjectSet& objects_;
  const PurposeOf purpose_of_;
  arrow::FieldVector path_fields_;
  std::unique_ptr<Reader> reader_;
  bool is_proven_ = false;
  /// The first `stored_columns_` are the reader's, and the others are from paths, or null.
  std::shared_ptr<arrow::Schema> schema_;
  int stored_columns_ = 0;

  std::mutex names_mutex_;
  bool surveying_ = false;
  std::set<std::string> names_seen_;
};

}  // namespace sakia::pipeline
