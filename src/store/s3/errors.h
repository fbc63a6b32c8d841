// Turns a failed request into a status whose kind says whether to retry, and whose message says
// what to do.
#pragma once

#include <arrow/status.h>

#include "store/s3/message.h"
#include "store/s3/settings.h"

namespace sakia::s3 {

/// OK unless the reply is an error, which it can be under status 200 too. `keys` signed the
/// request, and are left out of the message even if the store echoes them.
arrow::Status CheckReply(const Settings& settings, const Keys& keys, const Request& request,
                         const Reply& reply);

arrow::Status CheckStsReply(const Keys& keys, const Reply& reply);

bool MayBeWrongRegion(const Request& request, const Reply& reply);
/// The bucket's region; empty if the reply does not name it.
std::string RegionIn(const Reply& reply);

bool MayBeExpiredKeys(const Request& request, const Reply& reply);

}  // namespace sakia::s3
