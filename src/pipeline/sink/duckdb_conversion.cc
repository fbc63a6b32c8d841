#include "pipeline/sink/duckdb_conversion.h"

#include <charconv>
#include <format>

namespace sakia::pipeline {
namespace {

constexpr std::string_view kRowNote = "sakia_row=";

bool IsNested(std::string_view type) {
  return type.ends_with(']') || type.starts_with("STRUCT(") || type.starts_with("MAP(");
}

bool IsInteger(std::string_view type) { return type.ends_with("INT") || type.ends_with("INTEGER"); }

/// When the cast, though it works, loses more than the precision that the column declares.
std::string Loses(const std::string& value, std::string_view from, std::string_view to) {
  if (IsNested(to) && IsNested(from)) {
    return std::format("TRY_CAST(TRY_CAST({0} AS {1}) AS {2}) IS DISTINCT FROM {0}", value, to,
                       from);
  }
  if (IsInteger(to) && !IsInteger(from)) {
    return std::format(
        "coalesce(TRY_CAST({0} AS DOUBLE) % 1 <> 0, false) OR "
        "coalesce(TRY_CAST({0} AS DECIMAL(38,18)) % 1 <> 0, false)",
        value);
  }
  if (to == "BOOLEAN") return std::format("TRY_CAST({} AS DOUBLE) NOT IN (0, 1)", value);
  if (to == "DATE") {
    return std::format("TRY_CAST({0} AS TIMESTAMP) <> TRY_CAST({0} AS DATE)", value);
  }
  return "false";
}

}  // namespace

std::string Conversion(const sql::SqlColumn& from, const sql::SqlColumn& to) {
  std::string value = sql::QuoteName(from.name);
  if (from.type == to.type) return value;
  if (to.type == "VARCHAR" && IsNested(from.type))
    return std::format("to_json({})::VARCHAR", value);
  // The direct cast from text drops an offset.
  const bool heeds_offset = from.type == "VARCHAR" && to.type.starts_with("TIMESTAMP") &&
                            to.type != "TIMESTAMP_NS" && !IsNested(to.type);
  const std::string source =
      heeds_offset ? std::format("TRY_CAST({} AS TIMESTAMPTZ)::TIMESTAMP", value) : value;
  const std::string message = std::format(
      "{} || left({}::VARCHAR, 80) || {}",
      sql::QuoteText(std::format("column {}: the {} value ", sql::QuoteName(to.name), from.type)),
      value, sql::QuoteText(" does not fit " + to.type));
  return std::format(
      "CASE WHEN {0} IS NOT NULL AND (TRY_CAST({1} AS {2}) IS NULL OR {3}) THEN {4} "
      "ELSE CAST({1} AS {2}) END",
      value, source, to.type, Loses(value, from.type, to.type), FailAtRow(message));
}

std::string FailAtRow(std::string_view message) {
  return std::format("error('{}' || {} || ' ' || {})", kRowNote, kRowColumn, message);
}

arrow::Status TakeFailedRow(const arrow::Status& status, std::optional<int64_t>& row) {
  constexpr std::string_view kLead = "Invalid Input Error: ";
  std::string_view message = status.message();
  if (!message.starts_with(std::format("{}{}", kLead, kRowNote))) return status;
  message.remove_prefix(kLead.size() + kRowNote.size());
  std::from_chars(message.begin(), message.end(), row.emplace());
  return status.WithMessage(message.substr(message.find(' ') + 1));
}

}  // namespace sakia::pipeline
