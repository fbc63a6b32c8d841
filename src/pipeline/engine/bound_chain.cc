#include "pipeline/engine/bound_chain.h"

#include <numeric>
#include <utility>

#include <arrow/type.h>

namespace sakia::pipeline {

arrow::Result<BoundChain> BoundChain::Make(const Chain& chain, sql::Table table,
                                           sql::ResultForm form, LazySession& session) {
  BoundChain bound;
  bound.table_ = std::move(table);
  if (chain.queries.empty()) return bound;
  ARROW_ASSIGN_OR_RAISE(bound.session_, session.Get());
  ARROW_ASSIGN_OR_RAISE(bound.query_,
                        sql::DefineChain(*bound.session_, chain.queries, bound.table_, form));
  return bound;
}

arrow::Result<sql::Batches> BoundChain::Open() const {
  if (session_) return session_->Stream(query_);
  std::vector<int> all(table_.schema->num_fields());
  std::ranges::iota(all, 0);
  return table_.scan(all);
}

}  // namespace sakia::pipeline
