// SQL that converts a value to a DuckDB column's type, and fails where a plain cast would change
// it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <arrow/status.h>

#include "sql/session.h"

namespace sakia::pipeline {

/// Numbers the rows from 0, in the relation that a `Conversion` reads.
inline constexpr std::string_view kRowColumn = "sakia_row";

std::string Conversion(const sql::SqlColumn& from, const sql::SqlColumn& to);

/// SQL that fails with `message`, which is SQL too, and notes the row.
std::string FailAtRow(std::string_view message);

/// Takes that note off a failure, into `row`.
arrow::Status TakeFailedRow(const arrow::Status& status, std::optional<int64_t>& row);

}  // namespace sakia::pipeline
