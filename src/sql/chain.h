// Runs queries that each read the result of the one before.
#pragma once

#include <cstdint>
#include <span>

#include <arrow/result.h>

#include "sql/query.h"
#include "sql/session.h"
#include "sql/table.h"

namespace sakia::sql {

enum class ResultForm : uint8_t {
  kExact,  ///< Extension types keep UUID, JSON and HUGEINT apart.
  kPlain,  ///< Only Arrow's standard types.
};

/// Defines the functions of DataFusion that DuckDB has under other names.
arrow::Status AddDataFusionFunctions(Session& session);

/// Refuses two columns, or two members of a struct, whose names differ only by case.
arrow::Status CheckNames(const arrow::FieldVector& fields);

/// Each query reads at most one table: the first `input`, the others the result before.
/// Returns a query to give to `Session::Stream`, any number of times.
arrow::Result<std::string> DefineChain(Session& session, std::span<const Query> queries,
                                       Table input, ResultForm form);

}  // namespace sakia::sql
