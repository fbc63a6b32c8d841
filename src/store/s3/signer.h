// Signature version 4.
#pragma once

#include <string>

#include <arrow/status.h>

#include "store/s3/http.h"
#include "store/s3/settings.h"

namespace sakia::s3 {

/// Adds the headers that sign `request`. The signature covers the body only through its checksum
/// header. The SDK's own signer cannot be used: it would take a SHA-256 of the body as well.
arrow::Status Sign(HttpRequest& request, const Keys& keys, const std::string& region);

/// As `Sign`, for STS, whose signature covers the body: `form`.
arrow::Status SignForSts(HttpRequest& request, const Keys& keys, const std::string& region,
                         const std::string& form);

}  // namespace sakia::s3
