// The Azure calls that store one blob.
#pragma once

#include <memory>
#include <string>

#include "store/azure/container.h"
#include "store/upload.h"

namespace sakia::azure {

std::unique_ptr<Upload> NewUpload(std::shared_ptr<const Container> container,
                                  const std::string& key, const WriteOptions& options);

}  // namespace sakia::azure
