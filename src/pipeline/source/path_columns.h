// The columns that come from where an object is: its `name=value` folders, and `_object`.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "format/read/reader.h"
#include "pipeline/source/object_set.h"

namespace sakia::pipeline {

/// Those that any listed object has, in the order in which they first came.
std::vector<std::string> PathColumnNames(const ObjectSet& objects);

/// The column's value for each row of `piece`; null where an object has no such folder.
arrow::Result<std::shared_ptr<arrow::Array>> PathColumn(const ObjectSet& objects,
                                                        const arrow::Field& field,
                                                        const Piece& piece);

}  // namespace sakia::pipeline
