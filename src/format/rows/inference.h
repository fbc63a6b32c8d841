// Finds the narrowest column that holds every value it was shown, exactly.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "format/json/key_index.h"
#include "format/json/value.h"
#include "format/rows/column.h"

namespace sakia {

class TypeInference {
 public:
  explicit TypeInference(std::string name = {}, int depth = 0)
      : name_(std::move(name)), depth_(depth) {}

  void Observe(const JsonValue& value);
  /// As if this had gone on to see all that `later` saw.
  void Merge(const TypeInference& later);

  bool saw_only_nulls() const { return kind_ == JsonKind::kNull && !only_json_holds_all_; }

  /// Text where there were only nulls, and JSON where the values are of mixed kinds.
  Column ToColumn() const;

 private:
  void ObserveNumber(const JsonValue& number);
  void ObserveMembers(const JsonValue& object);
  Column NumberColumn() const;

  std::string name_;
  int depth_;
  JsonKind kind_ = JsonKind::kNull;  ///< `kReal` stands for all numbers.
  bool only_json_holds_all_ = false;

  bool all_int64_ = true;
  bool all_double_ = true;
  bool all_finite_ = true;
  int64_t integer_digits_ = 0;
  int64_t fraction_digits_ = 0;

  std::vector<TypeInference> children_;
  KeyIndex member_index_;
};

/// Replaces the last column of `batches`, which holds JSON objects, by one for each member of
/// them. All the results have one schema.
arrow::Result<arrow::RecordBatchVector> ExpandLastColumn(const arrow::RecordBatchVector& batches);

}  // namespace sakia
