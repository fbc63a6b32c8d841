#include "pipeline/sink/standings.h"

#include <algorithm>
#include <utility>

namespace sakia::pipeline {

Standings::Standings(std::string_view pipeline, std::span<const ObjectId> objects)
    : pipeline_(pipeline),
      objects_(objects),
      survey_{std::vector(objects.size(), Standing::kUnknown), true, {}} {
  by_url_.reserve(objects.size());
  for (size_t i = 0; i < objects.size(); ++i) by_url_.emplace(objects[i].url, i);
}

void Standings::Add(std::string_view pipeline, const ObjectId& entry, std::string_view state) {
  has_entries_ |= pipeline == pipeline_;
  const auto found = by_url_.find(entry.url);
  if (found == by_url_.end()) return;
  const ObjectId& object = objects_[found->second];
  const bool same = object.size == entry.size && object.version == entry.version;
  const bool reset = state == NameOf(EntryState::kReset);
  Standing& standing = survey_.standings[found->second];
  if (pipeline != pipeline_) {
    if (same && !reset) survey_.renamed_from = pipeline;
  } else if (reset) {
    standing = Standing::kReset;
  } else {
    standing = std::max(standing, same ? Standing::kDone : Standing::kChanged);
  }
}

Survey Standings::Finish() && {
  if (has_entries_) survey_.renamed_from.clear();
  return std::move(survey_);
}

}  // namespace sakia::pipeline
