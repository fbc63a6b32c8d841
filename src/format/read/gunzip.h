// gzip, read by ISA-L, which is several times as fast as the zlib behind Arrow's codec.
#pragma once

#include <memory>

#include <arrow/util/compression.h>

namespace sakia {

/// Finishes with each member, once its checksum holds.
std::unique_ptr<arrow::util::Decompressor> MakeGunzip();

}  // namespace sakia
