// The S3 calls that store one object.
#pragma once

#include <memory>
#include <string>

#include "sakia/store.h"
#include "store/s3/client.h"
#include "store/upload.h"

namespace sakia::s3 {

/// `key` is from the top of the bucket.
std::unique_ptr<Upload> NewUpload(std::shared_ptr<Client> client, std::string key,
                                  const WriteOptions& options);

}  // namespace sakia::s3
