#include "postgres/table/input.h"

#include "postgres/client/sql.h"
#include "postgres/table/names.h"
#include "sakia/error.h"

namespace sakia::postgres {
namespace {

arrow::Result<size_t> FindNamed(const NameIndex& names, std::string_view setting,
                                const std::string& name) {
  ARROW_ASSIGN_OR_RAISE(const std::optional<size_t> index, names.Find(name));
  if (index) return *index;
  return Error(ErrorKind::kConfig, setting, " names ", Quote(name),
               ", but the rows have no such column");
}

arrow::Status ReadUpsert(const LoadOptions& options, const NameIndex& names, Input& input) {
  if (options.keys.empty()) return Error(ErrorKind::kConfig, "an upsert needs keys");
  for (const std::string& key : options.keys) {
    ARROW_ASSIGN_OR_RAISE(const size_t index, FindNamed(names, "keys", key));
    input.keys.push_back(index);
    input.columns[index].is_key = true;
  }
  if (!options.order_by.empty()) {
    ARROW_ASSIGN_OR_RAISE(input.order_by, FindNamed(names, "orderBy", options.order_by));
  }
  return arrow::Status::OK();
}

}  // namespace

arrow::Result<Input> Input::Make(const arrow::Schema& schema, const LoadOptions& options) {
  const bool is_upsert = options.mode == WriteMode::kUpsert;
  Input input;
  NameIndex names;
  for (int i = 0; i < schema.num_fields(); ++i) {
    const arrow::Field& field = *schema.field(i);
    if (field.name().empty()) {
      return arrow::Status::Invalid("column ", i + 1, " has no name; give it one in the query");
    }
    auto source = values::Source::Make(field);
    ARROW_RETURN_NOT_OK(InContext("column " + Quote(field.name()), source.status()));
    names.Add(field.name());
    input.columns.push_back({i, *std::move(source), field.type()->ToString()});
  }
  if (input.columns.empty()) return arrow::Status::Invalid("the rows have no columns");
  ARROW_RETURN_NOT_OK(names.CheckDistinct());
  if (is_upsert) ARROW_RETURN_NOT_OK(ReadUpsert(options, names, input));
  return input;
}

}  // namespace sakia::postgres
