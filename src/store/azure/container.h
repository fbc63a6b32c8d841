// Signs in to a container, and turns the SDK's exceptions into statuses.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include <arrow/result.h>
#include <azure/storage/blobs/blob_container_client.hpp>

#include "sakia/store.h"
#include "store/location.h"

namespace sakia::azure {

namespace blobs = Azure::Storage::Blobs;

/// Safe on any thread.
struct Container {
  /// Sends no request. Every error is `ErrorKind::kConfig`, and repeats no value.
  static arrow::Result<std::shared_ptr<const Container>> Open(const Location& place,
                                                              const AzureOptions& options);

  /// Runs `request`, which makes one attempt through `client`. It fails with
  /// `ErrorKind::kTemporary` if another may work.
  arrow::Status Call(const std::function<void()>& request) const;

  std::string name;
  blobs::BlobContainerClient client;
};

}  // namespace sakia::azure
