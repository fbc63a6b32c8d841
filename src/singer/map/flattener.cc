#include "singer/map/flattener.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "format/json/python_spelling.h"
#include "format/json/spelling.h"
#include "sakia/error.h"
#include "singer/schema/references.h"
#include "singer/schema/rule.h"

namespace sakia {
namespace {

constexpr KindSet kNestedKinds = SetOf(JsonKind::kObject) | SetOf(JsonKind::kArray);
/// References can multiply a small schema.
constexpr size_t kMaxPaths = 100'000;

}  // namespace

class Flattener::SchemaWalk {
 public:
  SchemaWalk(Flattener& flattener, const JsonValue& root, std::vector<std::string> hidden)
      : flattener_(flattener), references_(root), root_(root), hidden_(std::move(hidden)) {}

  /// The flat schema. Records are validated before they are flattened, so it has types only.
  arrow::Result<JsonDocument> Run() {
    ARROW_RETURN_NOT_OK(AddMembers(root_, flattener_.root_));
    ARROW_ASSIGN_OR_RAISE(const JsonDocument properties, ParseJsonDocument('{' + text_ + '}'));
    const MemberName name("properties");
    JsonEditor schema;
    schema.Start(root_);
    schema.Set(name, *properties);
    schema.Remove(JsonKey::Of("required"));
    return ParseJsonDocument(CompactJson(schema.object()));
  }

 private:
  arrow::Status AddMembers(const JsonValue& schema, Node& parent) {
    enclosing_.push_back(&schema);
    for (const JsonValue& property : *schema.Find("properties")) {
      if (++paths_ > kMaxPaths) {
        return arrow::Status::Invalid("flattening makes over ", kMaxPaths, " properties");
      }
      path_.push_back(property.key().name);
      parent.child_index.Add(property.key());
      Node& node = parent.children.emplace_back(MemberName(FlatName(path_, flattener_.options_)));
      ARROW_RETURN_NOT_OK(Add(*references_.Follow(property).ValueOr(&property), node));
      path_.pop_back();
    }
    enclosing_.pop_back();
    return arrow::Status::OK();
  }

  arrow::Status Add(const JsonValue& schema, Node& node) {
    if (flattener_.hidden_.Find(node.flat_name.key()) != KeyIndex::kAbsent) {
      node.treatment = Treatment::kHide;
      return arrow::Status::OK();
    }
    const JsonValue* type = schema.Find("type");
    const KindSet kinds = type ? KindsNamedBy(*type) : 0;
    if (!type && (schema.Find("anyOf") || schema.Find("oneOf"))) {
      node.treatment = Treatment::kAsItIs;
    }

    if ((kinds & kNestedKinds) == 0) {
      if (!type) ARROW_RETURN_NOT_OK(CheckHidesNothingIn(node));
      return Declare(node, CompactJson(schema));
    }

    const JsonValue* members = schema.Find("properties", JsonKind::kObject);
    if ((kinds & SetOf(JsonKind::kObject)) != 0 && members != nullptr && members->size > 0 &&
        std::ssize(path_) <= flattener_.options_.max_depth &&
        std::ranges::count(enclosing_, &schema) == 0) {
      node.treatment = Treatment::kLift;
      ARROW_RETURN_NOT_OK(AddMembers(schema, node));
      if ((kinds & ~(SetOf(JsonKind::kObject) | SetOf(JsonKind::kNull))) == 0) {
        flattener_.lifted_.Add(node.flat_name.key());
        return arrow::Status::OK();
      }
    } else {
      ARROW_RETURN_NOT_OK(CheckHidesNothingIn(node));
    }
    return Declare(node, R"({"type":["string","null"]})");
  }

  /// A member of a value that stays whole cannot be left out, and must not be stored unawares.
  arrow::Status CheckHidesNothingIn(const Node& node) const {
    const std::string_view name = node.flat_name.key().name;
    for (const std::string& hidden : hidden_) {
      if (!hidden.starts_with(std::string(name) + flattener_.options_.separator)) continue;
      return Error(ErrorKind::kBadStreamMap, "the stream map removes '", hidden,
                   "', but flattening keeps '", name, "' whole; remove or set '", name,
                   "' instead");
    }
    return arrow::Status::OK();
  }

  arrow::Status Declare(const Node& node, std::string_view schema) {
    if (const size_t before = names_.size(); names_.Add(node.flat_name.key()) != before) {
      return arrow::Status::Invalid("flattening gives two properties the name '",
                                    node.flat_name.key().name,
                                    "'; set flattening_separator, or rename one in a stream map");
    }
    text_.append(text_.empty() ? "" : ",").append(node.flat_name.quoted()).append(":");
    text_.append(schema);
    return arrow::Status::OK();
  }

  Flattener& flattener_;
  const References references_;
  const JsonValue& root_;
  const std::vector<std::string> hidden_;
  std::vector<const JsonValue*> enclosing_;
  std::vector<std::string_view> path_;
  size_t paths_ = 0;
  KeyIndex names_;
  std::string text_;
};

class Flattener::RecordWalk {
 public:
  RecordWalk(const Flattener& flattener, bool keep_null_objects, MapScratch& scratch)
      : flattener_(flattener), keep_null_objects_(keep_null_objects), scratch_(scratch) {}

  const JsonValue* Run(const JsonValue& record) {
    scratch_.flat.StartEmpty(record);
    AddMembers(record, &flattener_.root_, nullptr);
    if (!names_may_clash_) return nullptr;
    std::pmr::unordered_set<std::string_view> names(size_t{2} * scratch_.flat.object().size,
                                                    &scratch_.arena.memory());
    for (const JsonValue& member : scratch_.flat.object()) {
      if (!names.insert(member.key().name).second) return &member;
    }
    return nullptr;
  }

 private:
  /// The way up from a member to the record.
  struct Path {
    const JsonValue& member;
    const Path* parent;
    int64_t depth;
  };

  /// `known` is null for an object that the schema does not declare.
  void AddMembers(const JsonValue& object, const Node* known, const Path* parent) {
    for (const JsonValue& member : object) {
      const Path path{member, parent, parent ? parent->depth + 1 : 1};
      const uint32_t number = known ? known->child_index.Find(member.key()) : KeyIndex::kAbsent;
      number == KeyIndex::kAbsent ? AddUndeclared(path) : Add(path, known->children[number]);
    }
  }

  void Add(const Path& path, const Node& node) {
    if (node.treatment == Treatment::kHide) return;
    if (node.treatment == Treatment::kLift) {
      if (path.member.is(JsonKind::kObject)) {
        AddMembers(path.member, &node, &path);
        return;
      }
      if (path.member.is(JsonKind::kNull) && !keep_null_objects_) return;
      names_may_clash_ |= path.parent != nullptr;
    }
    Append(path, node.flat_name, node.treatment != Treatment::kAsItIs);
  }

  [[gnu::cold]] void AddUndeclared(const Path& path) {
    std::vector<std::string_view> names;
    for (const Path* step = &path; step; step = step->parent) {
      names.insert(names.begin(), step->member.key().name);
    }
    const MemberLabel name = scratch_.Label(FlatName(names, flattener_.options_));
    if (flattener_.hidden_.Find(name.key) != KeyIndex::kAbsent) return;
    names_may_clash_ = true;
    if (path.member.is(JsonKind::kObject) && path.depth <= flattener_.options_.max_depth) {
      AddMembers(path.member, nullptr, &path);
      return;
    }
    Append(path, name, /*nested_as_json=*/true);
  }

  void Append(const Path& path, const MemberLabel& name, bool nested_as_json) {
    const JsonValue& member = path.member;
    if (nested_as_json && (SetOf(member.kind) & kNestedKinds) != 0) {
      scratch_.text.Truncate(0);
      AppendPythonJson(member, scratch_.text);
      scratch_.flat.Append(name, scratch_.arena.String(scratch_.text.view()));
    } else if (path.parent != nullptr || name.key != member.key()) {
      scratch_.flat.Append(name, member);
    } else {
      scratch_.flat.Keep(member);
    }
  }

  const Flattener& flattener_;
  const bool keep_null_objects_;
  MapScratch& scratch_;
  /// The schema's own names are known to differ.
  bool names_may_clash_ = false;
};

arrow::Result<std::shared_ptr<const Flattener>> Flattener::Make(
    const JsonValue& schema, FlattenOptions options, const std::vector<std::string>& hidden) {
  auto flattener = std::make_shared<Flattener>();
  flattener->options_ = std::move(options);
  for (const std::string& name : hidden) flattener->hidden_.Add(JsonKey::Of(name));
  ARROW_ASSIGN_OR_RAISE(flattener->flat_schema_, SchemaWalk(*flattener, schema, hidden).Run());
  return flattener;
}

const JsonValue* Flattener::Apply(const JsonValue& record, bool keep_null_objects,
                                  MapScratch& scratch) const {
  return RecordWalk(*this, keep_null_objects, scratch).Run(record);
}

}  // namespace sakia
