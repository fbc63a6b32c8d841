// The ledger of a folder of objects: a numbered series of files under `_sakia/ledger/`.
//
// Each commit creates the next file with a conditional write, so racing runs lose no entry. Every
// few files one holds all entries, and the numbers count down, so that a listing finds the newest
// first and can stop there.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>

#include "pipeline/sink/sink.h"
#include "sakia/store.h"

namespace sakia::pipeline {

class ObjectLog {
 public:
  using Visitor =
      std::function<void(std::string_view pipeline, const ObjectId&, std::string_view state)>;

  /// Borrows `store`.
  explicit ObjectLog(Store& store) : store_(store) {}

  /// Visits the committed entries, from the oldest on.
  arrow::Status Read(const Visitor& visit);

  /// Keeps an entry for `Commit`.
  void Add(std::string_view pipeline, const ObjectId& object, EntryState state);
  arrow::Status Commit();
  void Rollback() { added_.clear(); }

 private:
  /// Reads the files from the last full one on.
  arrow::Status Load();
  arrow::Status WriteNext();

  Store& store_;
  int64_t generation_ = 0;
  std::string committed_;  ///< One entry to a line.
  std::string added_;
};

}  // namespace sakia::pipeline
