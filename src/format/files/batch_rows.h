// Arrow record batches, as the rows that a `FormatWriter` takes.
#pragma once

#include <memory>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "sakia/format.h"

namespace sakia {

/// Borrows `batches`. Text keeps every digit. Arrow rows come in batches large enough for a row
/// group, and at least one comes.
arrow::Result<std::unique_ptr<Rows>> MakeBatchRows(arrow::RecordBatchReader& batches, RowForm form);

}  // namespace sakia
