// The calls of `Ledger` that change it.

#include <format>

#include "postgres/client/connection.h"
#include "postgres/client/sql.h"
#include "postgres/ledger.h"
#include "postgres/ledger/entries.h"
#include "postgres/ledger/table.h"
#include "postgres/table/catalog.h"

namespace sakia::postgres {
namespace {

constexpr size_t kObjectsPerStatement = 20'000;

/// What becomes of an object, given the entries that it has.
struct Rule {
  std::string_view state;
  std::string_view replaces;  ///< Which entry for the same version gives way.
  bool only_unknown_urls = false;
};
constexpr Rule kClaim = {"loaded", "entry.state = 'reset'"};
constexpr Rule kMark = {"marked", "entry.state = 'reset'"};
constexpr Rule kAdopt = {"adopted", "false", true};
constexpr Rule kReset = {"reset", "true"};

/// Adds an element to the text of an array, which still lacks its closing brace.
void AddElement(std::string_view element, std::string& array) {
  array += array.empty() ? "{\"" : ",\"";
  for (const char letter : element) {
    if (letter == '"' || letter == '\\') array += '\\';
    array += letter;
  }
  array += '"';
}

/// The scope, and then arrays of the URLs, sizes and versions.
Parameters ParametersOf(const LedgerOptions& options, std::span<const ObjectId> objects,
                        std::span<const size_t> indexes) {
  std::string urls;
  std::string sizes;
  std::string versions;
  for (const size_t index : indexes) {
    AddElement(objects[index].url, urls);
    AddElement(std::to_string(objects[index].size), sizes);
    AddElement(objects[index].version, versions);
  }
  Parameters parameters = ScopeOf(options);
  parameters.insert(parameters.end(), {urls + '}', sizes + '}', versions + '}'});
  return parameters;
}

std::string RecordSql(const LedgerOptions& options, const Rule& rule) {
  const std::string table = Quote(options.table);
  // OFFSET keeps this one look-up in the index per object, however stale the statistics are.
  const std::string filter =
      std::format("WHERE NOT EXISTS (SELECT FROM {} WHERE {} AND url = listed.url OFFSET 0)", table,
                  kOfPipeline);
  return std::format(
      R"(INSERT INTO {} AS entry (target_schema, target_table, pipeline, url, size, version, state)
         SELECT $1::text, $2::text, $3::text, url, size, version, '{}'
         FROM unnest($4::text[], $5::bigint[], $6::text[]) AS listed (url, size, version) {}
         ON CONFLICT (target_schema, target_table, url, pipeline, size, version)
         DO UPDATE SET state = excluded.state, recorded_at = now() WHERE {}
         RETURNING url)",
      table, rule.state, rule.only_unknown_urls ? filter : "", rule.replaces);
}

/// Entries for a table that was dropped say nothing about the one that this transaction will make.
arrow::Status VoidIfTargetIsMissing(Connection& connection, const LedgerOptions& options) {
  if (!connection.in_transaction()) return arrow::Status::Invalid("a change needs a transaction");
  ARROW_ASSIGN_OR_RAISE(bool exists, TableExists(connection, options.target));
  if (exists) return arrow::Status::OK();
  ARROW_RETURN_NOT_OK(LockTableName(connection, options.target));
  ARROW_ASSIGN_OR_RAISE(exists, TableExists(connection, options.target));
  if (exists) return arrow::Status::OK();
  // `now()` is when the transaction began, so its own entries stay.
  return connection.Execute(std::format("DELETE FROM {} WHERE {} AND recorded_at <> now()",
                                        Quote(options.table), kOfTarget),
                            {options.target.schema, options.target.name});
}

/// Returns the ascending indexes of the objects that `rule` wrote an entry for. Every run goes in
/// the order of the URLs, so racing ones wait for each other but do not deadlock.
arrow::Result<std::vector<size_t>> Record(Connection& connection, const LedgerOptions& options,
                                          std::span<const ObjectId> objects, const Rule& rule) {
  ARROW_RETURN_NOT_OK(VoidIfTargetIsMissing(connection, options));
  const std::string sql = RecordSql(options, rule);
  const UrlOrder order(objects);
  std::vector<size_t> written;
  for (std::span<const size_t> rest = order.indexes(); !rest.empty();) {
    const std::span part = rest.first(std::min(rest.size(), kObjectsPerStatement));
    rest = rest.subspan(part.size());
    ARROW_ASSIGN_OR_RAISE(const Rows rows,
                          connection.Query(sql, ParametersOf(options, objects, part)));
    for (int i = 0; i < rows.size(); ++i) {
      const std::optional<size_t> index = order.Find(rows.View(i, 0));
      if (!index) return arrow::Status::Invalid("the server changed the URL ", rows.View(i, 0));
      written.push_back(*index);
    }
  }
  std::ranges::sort(written);
  return written;
}

arrow::Status Create(Database& database, const TableName& table) {
  ARROW_ASSIGN_OR_RAISE(const bool exists, LedgerExists(database.connection(), table));
  if (exists) return arrow::Status::OK();
  if (database.connection().in_transaction()) return CreateLedger(database.connection(), table);
  ARROW_RETURN_NOT_OK(database.Begin());
  arrow::Status status = CreateLedger(database.connection(), table);
  if (status.ok()) status = database.Commit();
  if (!status.ok()) std::ignore = database.Rollback();
  return status;
}

}  // namespace

arrow::Status Ledger::Create() {
  return InLedger(options_, postgres::Create(database_, options_.table));
}

arrow::Result<std::vector<size_t>> Ledger::Claim(std::span<const ObjectId> objects) {
  return InLedger(options_, Record(database_.connection(), options_, objects, kClaim));
}

arrow::Status Ledger::Adopt(std::span<const ObjectId> objects) {
  return InLedger(options_, Record(database_.connection(), options_, objects, kAdopt).status());
}

arrow::Result<int64_t> Ledger::Mark(std::span<const ObjectId> objects) {
  ARROW_ASSIGN_OR_RAISE(const bool has_target, database_.HasTable(options_.target));
  if (!has_target) {
    return arrow::Status::Invalid(
        "table ", options_.target.ToString(),
        " does not exist, and a table that a run creates starts with no entries; create it first");
  }
  ARROW_ASSIGN_OR_RAISE(
      const std::vector<size_t> marked,
      InLedger(options_, Record(database_.connection(), options_, objects, kMark)));
  return std::ssize(marked);
}

arrow::Status Ledger::Reset(std::span<const ObjectId> objects) {
  if (objects.empty()) return arrow::Status::OK();
  // The entries stay, as `reset`, so that Pramen's checkpoints have no say on these URLs.
  Connection& connection = database_.connection();
  ARROW_RETURN_NOT_OK(InLedger(options_, Record(connection, options_, objects, kReset).status()));
  std::string urls;
  for (const ObjectId& object : objects) AddElement(object.url, urls);
  Parameters parameters = ScopeOf(options_);
  parameters.push_back(urls + '}');
  const std::string other_versions = std::format(
      "UPDATE {} SET state = 'reset', recorded_at = now() "
      "WHERE {} AND url = ANY ($4::text[]) AND state <> 'reset'",
      Quote(options_.table), kOfPipeline);
  return InLedger(options_, connection.Execute(other_versions, parameters));
}

arrow::Status Ledger::Clear() {
  Connection& connection = database_.connection();
  ARROW_RETURN_NOT_OK(LockTableName(connection, options_.target));
  const std::string sql =
      std::format("DELETE FROM {} WHERE {}", Quote(options_.table), kOfPipeline);
  return InLedger(options_, connection.Execute(sql, ScopeOf(options_)));
}

}  // namespace sakia::postgres
