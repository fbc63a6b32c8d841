// The types that `source.columns` may declare.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "format/rows/column.h"

namespace sakia::pipeline {

inline constexpr std::string_view kColumnTypeNames =
    "boolean, bigint, double, decimal(P,S), text, json, date, time, timestamp";

/// A column with no name. Case and spaces do not count.
std::optional<Column> ParseColumnType(std::string_view type);
std::string SpellColumnType(const Column& column);

}  // namespace sakia::pipeline
