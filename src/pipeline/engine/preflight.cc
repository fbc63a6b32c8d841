#include "pipeline/engine/preflight.h"

#include <algorithm>
#include <map>

#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

arrow::Status CheckChanged(const Backlog& backlog) {
  const std::optional<CheckpointPlan>& checkpoint = backlog.flow->checkpoint;
  if (!checkpoint || checkpoint->on_changed != OnChanged::kFail) return arrow::Status::OK();
  const auto changed = std::ranges::find(backlog.states, ObjectState::kChanged);
  if (changed == backlog.states.end()) return arrow::Status::OK();
  return arrow::Status::Invalid(
      backlog.objects->Name(changed - backlog.states.begin()),
      " has changed since it was loaded, and checkpoint.onChanged is fail; `sakia mark` accepts "
      "it as it is, and `sakia reset` loads it again");
}

arrow::Status CheckSink(const Backlog& backlog, const SinkPlan& plan, Sink& sink,
                        const RunOptions& options) {
  const std::string target = sink.target();
  ARROW_ASSIGN_OR_RAISE(const bool exists, sink.Exists());
  if (!exists && !plan.create) {
    return arrow::Status::Invalid("table ", target,
                                  ": it does not exist; create it, or set create");
  }
  if (plan.mode == SinkMode::kOverwrite && backlog.objects->size() == 0 && !plan.allow_empty) {
    return arrow::Status::Invalid("the source ", backlog.flow->source.url,
                                  " has no objects, and an overwrite would empty ", target,
                                  "; if that is meant, set sink.allowEmpty");
  }
  if (const auto* place = std::get_if<ObjectSink>(&plan.place);
      place != nullptr &&
      backlog.objects->WouldTake(target + "output" + place->format.extension())) {
    return Error(ErrorKind::kConfig, "sink ", plan.id, " writes to ", target,
                 ", where the next run would read its output; move it, or set source.exclude");
  }
  const SinkBacklog& own = backlog.sinks.at(&plan);
  if (own.renamed_from.empty() || options.load_all) return arrow::Status::OK();
  return arrow::Status::Invalid(
      "pipeline `", backlog.flow->name, "` has loaded nothing into ", target, ", but pipeline `",
      own.renamed_from,
      "` has loaded some of its objects there; if it was renamed, record them with `sakia mark`, "
      "and if not, run once with --load-all");
}

}  // namespace

arrow::Status Preflight(const Site& site, const RunOptions& options) {
  std::map<std::string, const SinkPlan*> by_address;
  for (const Backlog& backlog : site.backlogs) {
    ARROW_RETURN_NOT_OK(CheckChanged(backlog));
    for (const SinkPlan& plan : backlog.flow->sinks) {
      Sink& sink = site.destinations->sink(plan);
      ARROW_RETURN_NOT_OK(CheckSink(backlog, plan, sink, options));
      const SinkPlan& first =
          *by_address.emplace(site.destinations->address(plan), &plan).first->second;
      const bool overwrites =
          first.mode == SinkMode::kOverwrite || plan.mode == SinkMode::kOverwrite;
      if (&first != &plan && overwrites && sink.traits().takes_back) {
        return Error(ErrorKind::kConfig, "sinks ", first.id, " and ", plan.id, " both write to ",
                     sink.target(), ", and an overwrite would delete the other's rows");
      }
    }
  }
  return arrow::Status::OK();
}

}  // namespace sakia::pipeline
