// Compares a listing with the entries of a ledger that is read whole.
#pragma once

#include <span>
#include <string_view>
#include <unordered_map>

#include "pipeline/sink/sink.h"

namespace sakia::pipeline {

class Standings {
 public:
  /// Borrows both. The target exists.
  Standings(std::string_view pipeline, std::span<const ObjectId> objects);

  /// Takes the target's entries, of all pipelines, from the oldest on.
  void Add(std::string_view pipeline, const ObjectId& entry, std::string_view state);
  Survey Finish() &&;

 private:
  std::string_view pipeline_;
  std::span<const ObjectId> objects_;
  std::unordered_map<std::string_view, size_t> by_url_;
  Survey survey_;
  bool has_entries_ = false;
};

}  // namespace sakia::pipeline
