// The bytes of a file, a pipe or a command's output.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/io/interfaces.h>
#include <arrow/util/io_util.h>
#include <sys/stat.h>
#include <sys/types.h>

namespace sakia {

/// Its end is a promise that the input was whole. In place of it, a read fails after a signal, if
/// the file changed meanwhile, or if the command did not exit with 0.
///
/// Read one that has no `size()` on the main thread, where signals arrive: Ctrl-C also ends the
/// program at a pipe's other end, and that must not pass for the end of the input.
class Input final : public arrow::io::InputStream {
 public:
  /// `-` is stdin, from its current position.
  static arrow::Result<std::unique_ptr<Input>> Open(const std::string& path);
  /// Starts `command`, which is found on PATH, and reads its stdout.
  static arrow::Result<std::unique_ptr<Input>> Run(std::vector<std::string> command);

  /// Sends SIGTERM to a command that is still running.
  ~Input() override;

  /// `observer` sees each piece as it is read. Its failure fails the read.
  void Observe(std::function<arrow::Status(std::string_view)> observer) {
    observer_ = std::move(observer);
  }

  /// Known for a regular file.
  std::optional<int64_t> size() const { return size_; }

  /// Returns as soon as there is a byte; 0 only at the end.
  arrow::Result<int64_t> Read(int64_t size, void* out) override;
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) override;
  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return descriptor_.Close(); }
  bool closed() const override { return descriptor_.closed(); }

 private:
  Input(std::string name, arrow::internal::FileDescriptor descriptor);

  arrow::Status CheckEnd();
  arrow::Status WaitForCommand();

  const std::string name_;
  arrow::internal::FileDescriptor descriptor_;
  struct stat at_start_{};
  std::optional<int64_t> size_;
  int64_t position_ = 0;
  pid_t command_ = 0;
  std::function<arrow::Status(std::string_view)> observer_;
};

/// Writes all of `text` to stdout, unbuffered.
arrow::Status Print(std::string_view text);

}  // namespace sakia
