// Checks what is to be stored with an object against what a vendor takes.
#pragma once

#include <string>
#include <string_view>

#include <arrow/result.h>

#include "sakia/store.h"
#include "store/location.h"

namespace sakia {

/// `options` in the vendor's own spelling, and safe to send as headers. Every error is
/// `ErrorKind::kConfig`.
arrow::Result<WriteOptions> ResolveWriteOptions(Vendor vendor, WriteOptions options);

/// A name in lower case, without `_`, `-` and spaces, so that `STANDARD_IA` is `standard-ia`.
std::string Fold(std::string_view name);

}  // namespace sakia
