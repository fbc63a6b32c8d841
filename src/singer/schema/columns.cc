#include "singer/schema/columns.h"

#include <algorithm>
#include <vector>

#include "format/decimal.h"
#include "singer/schema/references.h"
#include "singer/schema/rule.h"

namespace sakia {
namespace {

/// From here on, 38 digits leave too few before the point.
constexpr int64_t kScaleStoredAsText = 28;
/// References can multiply a small schema.
constexpr size_t kMaxVisits = 1'000'000;
constexpr size_t kMaxNestedColumns = 10 * kMaxColumns;
constexpr int kMaxUnionDepth = 32;

/// One of the schemas that a value may match.
struct Branch {
  bool Allows(JsonKind kind) const { return (kinds & SetOf(kind)) != 0; }

  const JsonValue* schema;
  KindSet kinds;  ///< Without null.
};

std::optional<TemporalKind> TemporalKindOf(const Branch& branch) {
  const JsonValue* format = branch.schema->Find("format", JsonKind::kString);
  if (!format || !branch.Allows(JsonKind::kString) || branch.kinds == kAllKinds)
    return std::nullopt;
  if (format->text() == "date-time") return TemporalKind::kDateTime;
  if (format->text() == "date") return TemporalKind::kDate;
  if (format->text() == "time") return TemporalKind::kTime;
  return std::nullopt;
}

/// A date column if the branches allow nothing but dates of one kind.
void ChooseTemporal(const std::vector<Branch>& branches, Column& column) {
  bool only_dates = true;
  for (const Branch& branch : branches) {
    const std::optional<TemporalKind> kind = TemporalKindOf(branch);
    if (!column.temporal) column.temporal = kind;
    only_dates &= kind && kind == column.temporal && branch.kinds == SetOf(JsonKind::kString);
  }
  if (only_dates && column.temporal) column.kind = ColumnKind::kTemporal;
}

/// A decimal if every branch that allows fractions has a `multipleOf`.
void ChooseNumber(const std::vector<Branch>& branches, Column& column) {
  int64_t scale = 0;
  for (const Branch& branch : branches) {
    if (!branch.Allows(JsonKind::kReal)) continue;
    const JsonValue* step = branch.schema->Find("multipleOf");
    if (!step || !step->is_finite_number()) {
      column.kind = ColumnKind::kDouble;
      return;
    }
    scale = std::max(scale, Decimal(step->raw()).written_fraction_digits());
  }
  if (scale >= kScaleStoredAsText) return;
  column.kind = ColumnKind::kDecimal;
  column.scale = static_cast<int>(scale);
}

class ColumnFinder {
 public:
  ColumnFinder(const JsonValue& root, RowForm form) : references_(root), form_(form) {}

  arrow::Status AddMembers(const JsonValue& schema, Column& parent) {
    const JsonValue& properties = *schema.Find("properties");
    if (form_ != RowForm::kJsonLines && properties.size > kMaxColumns) {
      return arrow::Status::Invalid("an object has over ", kMaxColumns, " properties");
    }
    columns_ += properties.size;
    if (form_ == RowForm::kArrow && columns_ > kMaxNestedColumns) {
      return arrow::Status::Invalid("its objects have over ", kMaxNestedColumns,
                                    " properties in all");
    }
    enclosing_.push_back(&schema);
    for (const JsonValue& property : properties) {
      ARROW_ASSIGN_OR_RAISE(Column member, ColumnFor(property));
      member.name = property.key().name;
      parent.SetMember(std::move(member));
    }
    enclosing_.pop_back();
    return arrow::Status::OK();
  }

 private:
  arrow::Result<Column> ColumnFor(const JsonValue& schema) {
    std::vector<Branch> branches;
    ARROW_RETURN_NOT_OK(CollectBranches(schema, 0, branches));
    KindSet kinds = 0;
    for (const Branch& branch : branches) kinds |= branch.kinds;

    Column column;
    if (kinds == SetOf(JsonKind::kBoolean)) {
      column.kind = ColumnKind::kBoolean;
    } else if (kinds == SetOf(JsonKind::kInteger)) {
      column.kind = ColumnKind::kInteger;
    } else if (kinds == kNumberKinds) {
      ChooseNumber(branches, column);
    } else if (kinds == SetOf(JsonKind::kObject) || kinds == SetOf(JsonKind::kArray)) {
      if (branches.size() == 1) ARROW_RETURN_NOT_OK(ChooseContainer(branches.front(), column));
    } else if (enclosing_.size() == 1) {
      ChooseTemporal(branches, column);
    }
    return column;
  }

  /// Stays text where the schema does not say what is inside, or where it contains itself.
  arrow::Status ChooseContainer(const Branch& branch, Column& column) {
    if (form_ != RowForm::kArrow || std::ssize(enclosing_) >= kMaxColumnDepth ||
        std::ranges::count(enclosing_, branch.schema) > 0) {
      return arrow::Status::OK();
    }
    const bool is_object = branch.Allows(JsonKind::kObject);
    const JsonValue* inside =
        branch.schema->Find(is_object ? "properties" : "items", JsonKind::kObject);
    if (!inside || inside->size == 0) return arrow::Status::OK();
    column.kind = is_object ? ColumnKind::kStruct : ColumnKind::kList;
    if (is_object) return AddMembers(*branch.schema, column);
    enclosing_.push_back(branch.schema);
    ARROW_ASSIGN_OR_RAISE(column.children.emplace_back(), ColumnFor(*inside));
    enclosing_.pop_back();
    return arrow::Status::OK();
  }

  arrow::Status CollectBranches(const JsonValue& reference, int depth,
                                std::vector<Branch>& branches) {
    if (++visits_ > kMaxVisits) {
      return arrow::Status::Invalid("its references expand to over ", kMaxVisits, " schemas");
    }
    // A broken reference is for the validator to refuse. Without one, it is a value of any type.
    const JsonValue* schema = references_.Follow(reference).ValueOr(&reference);
    const JsonValue* type = schema->Find("type");
    const JsonValue* choices = schema->Find("anyOf", JsonKind::kArray);
    if (!choices) choices = schema->Find("oneOf", JsonKind::kArray);
    if (!type && choices && depth < kMaxUnionDepth) {
      for (const JsonValue& choice : *choices) {
        ARROW_RETURN_NOT_OK(CollectBranches(choice, depth + 1, branches));
      }
    } else if (!type) {
      branches.push_back({schema, kAllKinds});
    } else if (const auto kinds =
                   static_cast<KindSet>(KindsNamedBy(*type) & ~SetOf(JsonKind::kNull));
               kinds != 0) {
      branches.push_back({schema, kinds});
    }
    return arrow::Status::OK();
  }

  const References references_;
  const RowForm form_;
  std::vector<const JsonValue*> enclosing_;
  size_t visits_ = 0;
  size_t columns_ = 0;
};

}  // namespace

arrow::Result<Column> ColumnsOf(const JsonValue& schema, RowForm form) {
  Column layout{.kind = ColumnKind::kStruct};
  ARROW_RETURN_NOT_OK(ColumnFinder(schema, form).AddMembers(schema, layout));
  return layout;
}

}  // namespace sakia
