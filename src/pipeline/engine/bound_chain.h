// A chain of queries, set up over a table, whose result can be read any number of times.
#pragma once

#include <string>

#include <arrow/result.h>

#include "pipeline/engine/chains.h"
#include "sql/chain.h"

namespace sakia::pipeline {

class BoundChain {
 public:
  /// Checks the queries against the table's columns. It is good until `session` is used for
  /// another.
  static arrow::Result<BoundChain> Make(const Chain& chain, sql::Table table, sql::ResultForm form,
                                        LazySession& session);

  /// Destroy one result before opening the next.
  arrow::Result<sql::Batches> Open() const;

 private:
  sql::Table table_;
  sql::Session* session_ = nullptr;  ///< Null if there is no query.
  std::string query_;
};

}  // namespace sakia::pipeline
