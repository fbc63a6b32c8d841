#include "pipeline/front/stages.h"

#include <format>
#include <set>
#include <utility>

#include "pipeline/front/sink_fields.h"
#include "pipeline/front/spellings.h"

namespace sakia::pipeline {
namespace {

constexpr size_t kMaxStages = 256;

/// One transform or sink, as the rules of the tree see it.
struct Link {
  Field field;
  std::string id;
  std::string from;
};

TransformPlan ReadTransform(const Field& field, std::string_view previous) {
  TransformPlan transform{.id = field["id"].Required().Word(),
                          .from = field["from"].Word(previous)};
  const std::string type = field["type"].Required().Text();
  if (type == "wasm" || type == "ai.extract" || type == "ai.classify" || type == "ai.generate") {
    field["type"].Breaks(std::format("the step `{}` has the type `{}`; Sakia runs only `sql` steps",
                                     transform.id, type));
    return transform;
  }
  field["type"].OneOf({"sql"});
  field.Only({"id", "type", "from", "query"});
  transform.query = field["query"].Required().Word();
  return transform;
}

void CheckLinks(const std::vector<Link>& transforms, const std::vector<Link>& sinks) {
  std::set<std::string> readable{std::string(kSourceStage)};
  for (const Link& link : transforms) readable.insert(link.id);
  std::set<std::string> ids{std::string(kSourceStage)};
  std::set<std::string> read;
  for (const std::vector<Link>* links : {&transforms, &sinks}) {
    for (const Link& link : *links) {
      if (!ids.insert(link.id).second && !IsBlank(link.id)) {
        link.field["id"].Breaks(std::format("`{}` is the id of another stage", link.id));
      }
      if (!readable.contains(link.from) && !IsBlank(link.from)) {
        link.field["from"].Breaks(
            std::format("`{}` is neither `source` nor the id of a transform", link.from));
      }
      read.insert(link.from);
    }
  }
  for (const Link& link : transforms) {
    if (!read.contains(link.id)) link.field.Breaks(std::format("nothing reads `{}`", link.id));
  }
}

/// Puts each transform after the one that it reads, and otherwise keeps their order.
std::vector<TransformPlan> InOrder(const std::vector<TransformPlan>& transforms,
                                   const std::vector<Link>& links) {
  std::vector<TransformPlan> ordered;
  std::set<std::string> reached{std::string(kSourceStage)};
  for (size_t before = 0; std::exchange(before, reached.size()) != reached.size();) {
    for (const TransformPlan& transform : transforms) {
      if (reached.contains(transform.from) && reached.insert(transform.id).second) {
        ordered.push_back(transform);
      }
    }
  }
  for (const Link& link : links) {
    if (reached.contains(link.id) || std::ranges::count(links, link.from, &Link::id) == 0) continue;
    link.field["from"].Breaks(
        link.from == link.id
            ? std::format("`{}` reads itself", link.id)
            : std::format(
                  "the source does not reach `{}`: it is in a cycle, or after a broken link",
                  link.id));
  }
  return ordered;
}

std::vector<Link> ReadSinks(const Field& spec, const std::string& last_stage, Flow& flow) {
  const Field residency = spec["runtime"]["residency"];
  std::vector<Link> links;
  for (const Field& field : spec["sinks"].Items()) {
    links.push_back({field, field["id"].Required().Word(), field["from"].Word(last_stage)});
    flow.sinks.push_back(ReadSink(field, links.back().id, {"id", "from"}, residency));
  }
  if (spec["sink"].present() == !links.empty()) {
    spec.Breaks("needs exactly one of `sink` and `sinks`");
  }
  if (spec["sink"].present()) {
    links.push_back({spec["sink"], std::string(kOnlySink), last_stage});
    flow.sinks.push_back(ReadSink(spec["sink"], links.back().id, {}, residency));
  }
  for (size_t i = 0; i < links.size(); ++i) flow.sinks[i].from = links[i].from;
  return links;
}

}  // namespace

void ReadStages(const Field& spec, Flow& flow) {
  if (spec["transforms"].Items().size() + spec["sinks"].Items().size() > kMaxStages) {
    spec.Misshapen(std::format("has over {} transforms and sinks", kMaxStages));
    return;
  }
  std::vector<TransformPlan> transforms;
  std::vector<Link> links;
  std::string last_stage(kSourceStage);
  for (const Field& field : spec["transforms"].Items()) {
    const TransformPlan& transform = transforms.emplace_back(ReadTransform(field, last_stage));
    links.push_back({field, transform.id, transform.from});
    last_stage = transform.id;
  }
  CheckLinks(links, ReadSinks(spec, last_stage, flow));
  flow.transforms = InOrder(transforms, links);
}

}  // namespace sakia::pipeline
