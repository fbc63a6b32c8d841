// How documents spell the enums of a plan. In each list the default comes first.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "pipeline/front/field.h"
#include "pipeline/plan.h"

namespace sakia::pipeline {

inline constexpr std::string_view kOwnVersion = "sakia/v1";
inline constexpr std::string_view kPramenVersion = "pramen.dev/v1alpha1";
/// The id of a document's `sink`.
inline constexpr std::string_view kOnlySink = "sink";

inline constexpr auto kFormats = std::to_array<Spelling<Format>>({
    {"parquet", Format::kParquet},
    {"ndjson", Format::kJsonLines},
    {"jsonl", Format::kJsonLines},
    {"json", Format::kJson},
    {"csv", Format::kCsv},
});

inline constexpr auto kCodecs = std::to_array<Spelling<Codec>>({
    {"none", Codec::kNone},
    {"gzip", Codec::kGzip},
    {"zstd", Codec::kZstd},
    {"snappy", Codec::kSnappy},
});

inline constexpr auto kSinkModes = std::to_array<Spelling<SinkMode>>({
    {"append", SinkMode::kAppend},
    {"upsert", SinkMode::kUpsert},
    {"overwrite", SinkMode::kOverwrite},
});

/// In the order of `SinkPlan::place`.
inline constexpr auto kSinkTypes =
    std::to_array<std::string_view>({"postgres", "duckdb", "object_store", "terminal"});

inline constexpr auto kOnChanged = std::to_array<Spelling<OnChanged>>({
    {"load", OnChanged::kLoad},
    {"skip", OnChanged::kSkip},
    {"fail", OnChanged::kFail},
});

inline constexpr auto kCommits = std::to_array<Spelling<Commit>>({
    {"run", Commit::kRun},
    {"object", Commit::kObject},
});

template <typename Value, size_t Count>
std::string_view Spell(const std::array<Spelling<Value>, Count>& spellings, Value value) {
  return std::ranges::find(spellings, value, &Spelling<Value>::second)->first;
}

}  // namespace sakia::pipeline
