// How the Azure SDK's requests reach the network.
#pragma once

#include <memory>

#include <azure/core/http/transport.hpp>
#include <azure/core/io/body_stream.hpp>

#include "store/body.h"

namespace sakia::azure {

/// Borrows `body`.
class BodyStream final : public Azure::Core::IO::BodyStream {
 public:
  explicit BodyStream(const Body& body) : body_(body) {}

  const Body& body() const { return body_; }
  int64_t Length() const override { return body_.size(); }
  void Rewind() override { reader_ = BodyReader(&body_); }

 private:
  size_t OnRead(uint8_t* buffer, size_t count, const Azure::Core::Context& /*context*/) override {
    return reader_.Read({buffer, count});
  }

  const Body& body_;
  BodyReader reader_{&body_};
};

/// Leaves reads to the SDK's transport, and sends writes itself. When a connection breaks, the
/// SDK's sends the request again without rewinding its body, and tells nobody. A write then stalls
/// for a minute, or takes its own blob for another's.
std::shared_ptr<Azure::Core::Http::HttpTransport> WithOwnWrites(
    std::shared_ptr<Azure::Core::Http::HttpTransport> reads);

}  // namespace sakia::azure
