#include "format/read/record_types.h"

#include <algorithm>

#include <arrow/type.h>

namespace sakia {

RecordTypes::Member& RecordTypes::AddMember(const JsonKey& key) {
  index_.Add(key);
  const std::string name(key.name);
  const Purpose purpose = options_->purpose(name);
  const auto found = std::ranges::find(options_->declared, name, &Column::name);
  const Column* declared = found == options_->declared.end() ? nullptr : &*found;
  const bool inferred =
      declared == nullptr && purpose != Purpose::kUnused && purpose != Purpose::kText;
  // At the greatest depth, inference does not look into what is nested.
  const int depth = purpose == Purpose::kJson || purpose == Purpose::kFlat ? kMaxColumnDepth : 1;
  return members_.emplace_back(
      Member{name, purpose, declared, inferred, false, TypeInference(name, depth)});
}

arrow::Status RecordTypes::CheckWidth() const {
  if (members_.size() <= kMaxColumns) return arrow::Status::OK();
  return arrow::Status::Invalid("the records have over ", kMaxColumns, " different keys");
}

arrow::Status RecordTypes::Observe(const JsonValue& record) {
  const bool is_csv = options_->format == Format::kCsv;
  for (const JsonValue& value : record) {
    Member& member = MemberFor(value.key());
    // Programs that quote every cell write a missing number as "".
    if (!member.inferred || (is_csv && value.raw_size == 0)) continue;
    member.nested |= value.is(JsonKind::kObject) || value.is(JsonKind::kArray);
    member.inference.Observe(value);
  }
  return CheckWidth();
}

arrow::Status RecordTypes::Merge(const RecordTypes& later) {
  for (const Member& theirs : later.members_) {
    Member& ours = MemberFor(JsonKey::Of(theirs.name));
    ours.nested |= theirs.nested;
    ours.inference.Merge(theirs.inference);
  }
  return CheckWidth();
}

Column RecordTypes::ColumnOf(const Member& member) const {
  if (member.declared) return *member.declared;
  const Column text{.name = member.name, .kind = ColumnKind::kText};
  const Column json{.name = member.name, .kind = ColumnKind::kJson};
  const Column found = member.inference.ToColumn();
  const bool mixed = found.kind == ColumnKind::kJson && !member.nested;
  if (options_->format == Format::kCsv) {
    return mixed || member.purpose == Purpose::kJson ? text : found;
  }
  if (member.purpose == Purpose::kJson) return found.kind == ColumnKind::kText ? text : json;
  if (member.purpose == Purpose::kFlat) return member.nested ? json : found;
  return mixed ? text : found;
}

std::vector<Column> RecordTypes::Columns() const {
  std::vector<Column> columns;
  for (const Member& member : members_) {
    if (member.purpose != Purpose::kUnused) columns.push_back(ColumnOf(member));
  }
  return columns;
}

std::shared_ptr<arrow::Schema> RecordTypes::Schema() const {
  arrow::FieldVector fields;
  for (const Member& member : members_) {
    if (member.purpose == Purpose::kUnused) continue;
    const bool untyped = member.purpose == Purpose::kComputed && member.inferred &&
                         member.inference.saw_only_nulls();
    fields.push_back(
        arrow::field(member.name, untyped ? arrow::null() : MarkedType(ColumnOf(member))));
  }
  return arrow::schema(fields);
}

}  // namespace sakia
