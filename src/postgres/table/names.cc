#include "postgres/table/names.h"

#include <arrow/util/string.h>

#include "base/utf8.h"
#include "postgres/client/sql.h"

namespace sakia::postgres {
namespace {

std::string_view Kept(std::string_view name) { return CutText(name, kMaxNameBytes); }

std::string Folded(std::string_view name) { return arrow::internal::AsciiToLower(Kept(name)); }

}  // namespace

void NameIndex::Add(const std::string& name) {
  by_folded_name_[Folded(name)].push_back(names_.size());
  names_.push_back(name);
}

arrow::Result<std::optional<size_t>> NameIndex::Find(std::string_view name) const {
  const auto found = by_folded_name_.find(Folded(name));
  if (found == by_folded_name_.end()) return std::nullopt;
  const std::vector<size_t>& alike = found->second;
  for (const size_t index : alike) {
    if (alike.size() == 1 || Kept(names_[index]) == Kept(name)) return index;
  }
  return arrow::Status::Invalid("column ", Quote(name), " could be ", Quote(names_[alike[0]]),
                                " or ", Quote(names_[alike[1]]), "; spell it as one of them");
}

arrow::Status NameIndex::CheckDistinct() const {
  for (const auto& [folded, alike] : by_folded_name_) {
    if (alike.size() == 1) continue;
    return arrow::Status::Invalid("columns ", Quote(names_[alike[0]]), " and ",
                                  Quote(names_[alike[1]]), " have the same name, but for case or ",
                                  "past ", kMaxNameBytes, " bytes; rename one in the query");
  }
  return arrow::Status::OK();
}

}  // namespace sakia::postgres
