// The calls of `Ledger` that only read, and Pramen's checkpoints.

#include <algorithm>
#include <format>

#include "postgres/client/connection.h"
#include "postgres/client/sql.h"
#include "postgres/ledger.h"
#include "postgres/ledger/entries.h"
#include "postgres/ledger/table.h"
#include "postgres/table/catalog.h"
#include "sakia/error.h"

namespace sakia::postgres {
namespace {

/// Reads the entries in the listing's range of URLs, and compares them here. That takes one round
/// trip, needs no right but SELECT, and is far cheaper than sending the listing to the server.
arrow::Status Compare(Connection& connection, const LedgerOptions& options,
                      std::span<const ObjectId> objects, Survey& survey) {
  const UrlOrder order(objects);
  Parameters parameters = ScopeOf(options);
  parameters.emplace_back(objects[order.indexes().front()].url);
  parameters.emplace_back(objects[order.indexes().back()].url);
  const std::string sql = std::format(
      "SELECT url, size, version, state = 'reset', nullif(pipeline, $3) FROM {} "
      "WHERE {} AND url BETWEEN $4 AND $5",
      Quote(options.table), kOfTarget);
  return connection.Stream(sql, parameters, [&](const Rows& rows) {
    for (int i = 0; i < rows.size(); ++i) {
      const std::optional<size_t> index = order.Find(rows.View(i, 0));
      if (!index) continue;
      const ObjectId& object = objects[*index];
      const bool same = object.size == rows.Integer(i, 1) && object.version == rows.View(i, 2);
      Standing standing = same ? Standing::kDone : Standing::kChanged;
      if (rows.Flag(i, 3)) standing = Standing::kReset;
      if (const std::string_view other = rows.View(i, 4); other.empty()) {
        survey.standings[*index] = std::max(survey.standings[*index], standing);
      } else if (standing == Standing::kDone) {
        survey.renamed_from = other;
      }
    }
  });
}

arrow::Result<Survey> Check(Connection& connection, const LedgerOptions& options,
                            std::span<const ObjectId> objects) {
  Survey survey{std::vector(objects.size(), Standing::kUnknown), false, {}};
  ARROW_ASSIGN_OR_RAISE(survey.target_exists, TableExists(connection, options.target));
  ARROW_ASSIGN_OR_RAISE(const bool has_ledger, LedgerExists(connection, options.table));
  if (!survey.target_exists || !has_ledger || objects.empty()) return survey;
  ARROW_RETURN_NOT_OK(Compare(connection, options, objects, survey));
  if (survey.renamed_from.empty()) return survey;
  ARROW_ASSIGN_OR_RAISE(const Rows own,
                        connection.Query(std::format("SELECT FROM {} WHERE {} LIMIT 1",
                                                     Quote(options.table), kOfPipeline),
                                         ScopeOf(options)));
  if (!own.empty()) survey.renamed_from.clear();
  return survey;
}

}  // namespace

arrow::Result<Survey> Ledger::Check(std::span<const ObjectId> objects) {
  return InLedger(options_, postgres::Check(database_.connection(), options_, objects));
}

arrow::Result<std::vector<std::string>> ReadPramenCheckpoints(Database& database) {
  std::vector<std::string> keys;
  Connection& connection = database.connection();
  ARROW_ASSIGN_OR_RAISE(const Rows table,
                        connection.Query("SELECT to_regclass('pramen_checkpoints') IS NOT NULL"));
  if (!table.Flag(0, 0)) return keys;
  const arrow::Status status = connection.Stream(
      "SELECT key FROM pramen_checkpoints WHERE status = 'completed'", {}, [&](const Rows& rows) {
        for (int i = 0; i < rows.size(); ++i) keys.push_back(rows.Text(i, 0));
      });
  ARROW_RETURN_NOT_OK(InContext("table pramen_checkpoints", status));
  return keys;
}

}  // namespace sakia::postgres
