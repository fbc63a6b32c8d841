#include "singer/input/byte_source.h"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace sakia {
namespace {

constexpr int kPipeBytes = 1 << 20;

class DescriptorSource final : public ByteSource {
 public:
  explicit DescriptorSource(int fd) : fd_(fd) {
    // Lets the tap run further ahead. It fails harmlessly on anything but a pipe.
    fcntl(fd_, F_SETPIPE_SZ, kPipeBytes);
  }

  arrow::Result<std::optional<size_t>> Read(std::span<char> bytes, int timeout_millis) override {
    pollfd input{.fd = fd_, .events = POLLIN, .revents = 0};
    if (poll(&input, 1, timeout_millis) <= 0) return std::nullopt;
    const ssize_t count = read(fd_, bytes.data(), bytes.size());
    if (count >= 0) return count;
    if (errno == EINTR || errno == EAGAIN) return std::nullopt;
    return arrow::Status::IOError("cannot read the input: ", std::system_category().message(errno));
  }

 private:
  const int fd_;
};

}  // namespace

std::unique_ptr<ByteSource> ReadDescriptor(int fd) {
  return std::make_unique<DescriptorSource>(fd);
}

}  // namespace sakia
