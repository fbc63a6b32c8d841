// The streams of one run: gives each SCHEMA its sinks and plans, and keeps what outlasts them.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "sakia/target.h"
#include "singer/input/plan_table.h"
#include "singer/output/batcher.h"

namespace sakia {

/// The settings that shape streams, checked before any input is read.
struct Shaping {
  static arrow::Result<Shaping> Read(const Config& config);

  StreamMaps maps;
  FlattenOptions flatten;
};

/// Use it from one thread, but for `plans()`.
class Streams {
 public:
  Streams(Target& target, Shaping shaping, Batcher& batcher)
      : target_(target), shaping_(std::move(shaping)), batcher_(batcher) {}

  const PlanTable& plans() const { return plans_; }

  /// For a SCHEMA message that is not its stream's current one.
  arrow::Status Declare(std::string_view line);
  arrow::Status AddColumn(const std::string& stream, size_t outlet, Column column);

  void WarnOfUndeclared(size_t outlet, const std::string& property);
  void LogSummary() const;

 private:
  /// By the name that comes out, which several inputs may share.
  struct Output {
    std::shared_ptr<Tally> tally = std::make_shared<Tally>();
    std::unordered_set<std::string> warned_of;
  };

  arrow::Result<StreamPlan::Pointer> Connect(const Declaration& source, MappedStream mapped,
                                             size_t outlet);

  Target& target_;
  const Shaping shaping_;
  Batcher& batcher_;
  PlanTable plans_;
  std::map<std::string, Output> outputs_;
};

}  // namespace sakia
