#include "singer/schema/references.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <ranges>
#include <string_view>

#include <arrow/util/string.h>
#include <arrow/util/uri.h>

namespace sakia {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr int kMaxChain = 256;

constexpr auto kHoldSchemas = std::to_array<std::string_view>(
    {"additionalItems", "additionalProperties", "allOf", "anyOf", "contains", "else", "if", "items",
     "not", "oneOf", "propertyNames", "then"});
constexpr auto kNameSchemas = std::to_array<std::string_view>(
    {"$defs", "definitions", "dependencies", "patternProperties", "properties"});

bool IsOneOf(std::string_view keyword, const auto& keywords) {
  return std::ranges::find(keywords, keyword) != keywords.end();
}

/// RFC 3986 resolution. `base` has no fragment; an empty fragment is dropped.
std::string Resolve(const std::string& base, std::string_view reference) {
  const size_t hash = std::min(reference.find('#'), reference.size());
  const std::string path(reference.substr(0, hash));
  const std::string fragment(hash + 1 < reference.size() ? reference.substr(hash) : "");
  if (path.empty()) return base + fragment;
  if (path.find(':') < path.find('/')) return path + fragment;
  const size_t authority = base.find("://");
  const size_t root = authority == kNone ? 0 : std::min(base.find('/', authority + 3), base.size());
  const auto folder = (std::filesystem::path("/") / base.substr(root)).remove_filename();
  return base.substr(0, root) + (folder / path).lexically_normal().string() + fragment;
}

/// One step of a JSON Pointer.
const JsonValue* Child(const JsonValue& parent, std::string step) {
  for (size_t at = step.find('~'); at != kNone && at + 1 < step.size();
       at = step.find('~', at + 1)) {
    step.replace(at, 2, step[at + 1] == '1' ? "/" : "~");
  }
  if (parent.is(JsonKind::kObject)) return parent.Find(step);
  for (size_t index = 0; const JsonValue& item : parent) {
    if (std::to_string(index++) == step) return &item;
  }
  return nullptr;
}

}  // namespace

References::References(const JsonValue& root) : scopes_{{&root, ""}}, by_uri_{{"", &root}} {
  FindIds(root, "");
}

void References::FindIds(const JsonValue& schema, std::string base) {
  if (schema.is(JsonKind::kArray)) {
    for (const JsonValue& item : schema) FindIds(item, base);
    return;
  }
  if (const JsonValue* id = schema.Find("$id", JsonKind::kString); id && !schema.Find("$ref")) {
    const std::string uri = Resolve(base, id->text());
    by_uri_.emplace(uri, &schema);
    base = uri.substr(0, uri.find('#'));
    scopes_.push_back({&schema, base});
  }
  for (const JsonValue& keyword : schema) {
    if (IsOneOf(keyword.key().name, kHoldSchemas)) FindIds(keyword, base);
    if (!IsOneOf(keyword.key().name, kNameSchemas)) continue;
    for (const JsonValue& named : keyword) FindIds(named, base);
  }
}

const std::string& References::BaseOf(const JsonValue& schema) const {
  return std::ranges::find_if(scopes_ | std::views::reverse,
                              [&](const Scope& scope) {
                                return scope.schema <= &schema &&
                                       &schema < scope.schema + scope.schema->span;
                              })
      ->uri;
}

const JsonValue* References::Find(const std::string& uri) const {
  const size_t pointer = uri.find("#/");
  const auto document = by_uri_.find(uri.substr(0, pointer));
  if (document == by_uri_.end()) return nullptr;
  const JsonValue* found = document->second;
  if (pointer == kNone) return found;
  const std::string steps = arrow::util::UriUnescape(uri.substr(pointer + 2));
  for (const std::string_view step : arrow::internal::SplitString(steps, '/')) {
    if (found) found = Child(*found, std::string(step));
  }
  return found;
}

arrow::Result<const JsonValue*> References::Follow(const JsonValue& schema) const {
  const JsonValue* at = &schema;
  for (int steps = 0; const JsonValue* reference = at->Find("$ref", JsonKind::kString); ++steps) {
    if (steps == kMaxChain) {
      return arrow::Status::Invalid("$ref ", reference->raw(), " leads back to itself");
    }
    at = Find(Resolve(BaseOf(*at), reference->text()));
    if (!at) {
      return arrow::Status::Invalid("$ref ", reference->raw(),
                                    " is not in this schema, and remote ones are never fetched");
    }
  }
  return at;
}

}  // namespace sakia
