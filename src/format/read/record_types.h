// The columns of the records that it was shown, each typed for its purpose.
#pragma once

#include <string>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "format/json/key_index.h"
#include "format/read/reader.h"
#include "format/rows/inference.h"

namespace sakia {

class RecordTypes {
 public:
  /// Borrows `options`.
  explicit RecordTypes(const ReadOptions& options) : options_(&options) {}

  void AddColumn(const std::string& name) { MemberFor(JsonKey::Of(name)); }
  arrow::Status Observe(const JsonValue& record);
  /// As if this had gone on to see all that `later` saw.
  arrow::Status Merge(const RecordTypes& later);

  /// The columns that are used, in the order in which they first came; both agree but that only
  /// Arrow has a null type.
  std::vector<Column> Columns() const;
  std::shared_ptr<arrow::Schema> Schema() const;

 private:
  struct Member {
    std::string name;
    Purpose purpose;
    const Column* declared;
    bool inferred;
    bool nested;
    TypeInference inference;
  };

  [[gnu::always_inline]] Member& MemberFor(const JsonKey& key) {
    const uint32_t number = index_.Find(key);
    return number == KeyIndex::kAbsent ? AddMember(key) : members_[number];
  }
  [[gnu::cold]] Member& AddMember(const JsonKey& key);
  Column ColumnOf(const Member& member) const;
  arrow::Status CheckWidth() const;

  const ReadOptions* options_;
  KeyIndex index_;
  std::vector<Member> members_;
};

}  // namespace sakia
