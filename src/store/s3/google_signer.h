// Google's own form of signature version 4.
#pragma once

#include <string>

#include "store/s3/http.h"
#include "store/s3/settings.h"

namespace sakia::s3 {

/// Google refuses a request that has both `x-amz-` and `x-goog-` headers, and its write condition
/// exists only as the latter. So this renames the former, and signs `request`, which has no query,
/// in the scheme that goes with them. The AWS signer cannot, and curl's escapes the path twice.
void SignForGoogle(HttpRequest& request, const Keys& keys, const std::string& region);

}  // namespace sakia::s3
