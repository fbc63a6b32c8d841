// The digests against which a store checks a body.
#pragma once

#include <string>

#include <arrow/result.h>

#include "store/body.h"

namespace sakia {

/// In Base64, for `Content-MD5`.
arrow::Result<std::string> Md5Of(const Body& body);

/// In Base64, for `x-amz-checksum-crc32c`.
std::string Crc32cOf(const Body& body);

}  // namespace sakia
