// `partition_by_field`: Hive folders from each record's own values.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "sakia/record.h"

namespace sakia {

struct PartitionField {
  /// `country`, or `created_at:day`.
  static arrow::Result<PartitionField> Read(const std::string& text);

  std::string name;
  /// Such as `country=`, or `created_at_day=`: readers would let `created_at=` replace the column.
  std::string folder_start;
  size_t date_length = 0;  ///< How much of `YYYY-MM-DD-HH` is used; 0 for the value as it is.
};

/// Gives the folders of a record, each with its slash.
Router MakePartitioner(std::vector<PartitionField> fields);

}  // namespace sakia
