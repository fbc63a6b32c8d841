#include "pipeline/front/column_type.h"

#include <algorithm>
#include <array>
#include <format>
#include <sstream>

#include <arrow/util/string.h>

#include "format/decimal.h"

namespace sakia::pipeline {
namespace {

struct TypeName {
  std::string_view name;
  ColumnKind kind;
  std::optional<TemporalKind> temporal{};
};

constexpr auto kTypeNames = std::to_array<TypeName>({
    {"boolean", ColumnKind::kBoolean},
    {"bool", ColumnKind::kBoolean},
    {"bigint", ColumnKind::kInteger},
    {"integer", ColumnKind::kInteger},
    {"int", ColumnKind::kInteger},
    {"double", ColumnKind::kDouble},
    {"doubleprecision", ColumnKind::kDouble},
    {"float", ColumnKind::kDouble},
    {"text", ColumnKind::kText},
    {"varchar", ColumnKind::kText},
    {"string", ColumnKind::kText},
    {"json", ColumnKind::kJson},
    {"jsonb", ColumnKind::kJson},
    {"date", ColumnKind::kTemporal, TemporalKind::kDate},
    {"time", ColumnKind::kTemporal, TemporalKind::kTime},
    {"timestamp", ColumnKind::kTemporal, TemporalKind::kDateTime},
    {"timestamptz", ColumnKind::kTemporal, TemporalKind::kDateTime},
});

/// `decimal(P,S)`. Every decimal is read with the greatest precision.
std::optional<Column> ParseDecimal(const std::string& type) {
  if (!type.starts_with("decimal(") && !type.starts_with("numeric(")) return std::nullopt;
  std::istringstream arguments(type.substr(type.find('(') + 1));
  int precision = 0;
  int scale = -1;
  char comma = 0;
  std::string rest;
  arguments >> precision >> comma >> scale >> rest;
  if (comma != ',' || rest != ")" || scale < 0 || scale > precision ||
      precision > Decimal::kMaxDigits) {
    return std::nullopt;
  }
  return Column{.kind = ColumnKind::kDecimal, .scale = scale};
}

}  // namespace

std::optional<Column> ParseColumnType(std::string_view type) {
  std::string name = arrow::internal::AsciiToLower(type);
  std::erase(name, ' ');
  const auto* found = std::ranges::find(kTypeNames, name, &TypeName::name);
  if (found == kTypeNames.end()) return ParseDecimal(name);
  return Column{.kind = found->kind, .temporal = found->temporal};
}

std::string SpellColumnType(const Column& column) {
  for (const TypeName& type : kTypeNames) {
    if (type.kind == column.kind && type.temporal == column.temporal) return std::string(type.name);
  }
  return std::format("decimal({},{})", Decimal::kMaxDigits, column.scale);
}

}  // namespace sakia::pipeline
