#include "upload/input.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

#include <arrow/buffer.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/stop_signals.h"
#include "sakia/error.h"
#include "store/file.h"

namespace sakia {
namespace {

using arrow::internal::FileDescriptor;

/// The most that Linux gives any user. The default of 64 KiB costs a task switch for each.
constexpr int kPipeBytes = 1 << 20;
/// Bounds the wait after a signal that came just before it began.
constexpr int kPollMilliseconds = 100;

bool IsReady(int descriptor, int16_t events) {
  pollfd watched{.fd = descriptor, .events = events, .revents = 0};
  return poll(&watched, 1, kPollMilliseconds) > 0;
}

bool IsPassing(int error) { return error == EINTR || error == EAGAIN; }

/// Returns an `errno` value, or 0.
int Spawn(std::vector<std::string>& command, int output, pid_t& process) {
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  // This process ignores these, which the command would inherit.
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  sigaddset(&restored, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  // If it were ignored, the command's exit status would be dropped.
  std::signal(SIGCHLD, SIG_DFL);
  const int error = posix_spawnp(&process, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

arrow::Result<std::unique_ptr<Input>> Input::Open(const std::string& path) {
  const std::string name = path == "-" ? "stdin" : path;
  FileDescriptor descriptor(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                        : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (descriptor.closed()) return FileError("open", name);
  return std::unique_ptr<Input>(new Input(name, std::move(descriptor)));
}

arrow::Result<std::unique_ptr<Input>> Input::Run(std::vector<std::string> command) {
  ARROW_ASSIGN_OR_RAISE(arrow::internal::Pipe pipe, arrow::internal::CreatePipe());
  std::unique_ptr<Input> input(new Input(command.front(), std::move(pipe.rfd)));
  pid_t process = 0;
  errno = Spawn(command, pipe.wfd.fd(), process);
  if (errno != 0) return FileError("run", command.front());
  input->command_ = process;
  return input;
}

Input::Input(std::string name, FileDescriptor descriptor)
    : name_(std::move(name)), descriptor_(std::move(descriptor)) {
  // If this fails, so does the first read.
  fstat(descriptor_.fd(), &at_start_);
  if (S_ISFIFO(at_start_.st_mode)) fcntl(descriptor_.fd(), F_SETPIPE_SZ, kPipeBytes);
  if (S_ISREG(at_start_.st_mode)) {
    size_ = std::max<int64_t>(0, at_start_.st_size - lseek(descriptor_.fd(), 0, SEEK_CUR));
  }
}

Input::~Input() {
  if (command_ != 0) kill(command_, SIGTERM);
}

arrow::Result<int64_t> Input::Read(int64_t size, void* out) {
  ssize_t count = -1;
  while (count < 0) {
    ARROW_RETURN_NOT_OK(StopSignals::Check());
    if (!size_ && !IsReady(descriptor_.fd(), POLLIN)) continue;
    count = read(descriptor_.fd(), out, size);
    if (count < 0 && !IsPassing(errno)) return FileError("read", name_);
  }
  if (count == 0 && size > 0) ARROW_RETURN_NOT_OK(CheckEnd());
  if (observer_)
    ARROW_RETURN_NOT_OK(observer_({static_cast<const char*>(out), static_cast<size_t>(count)}));
  position_ += count;
  return count;
}

arrow::Result<std::shared_ptr<arrow::Buffer>> Input::Read(int64_t size) {
  ARROW_ASSIGN_OR_RAISE(auto buffer, arrow::AllocateResizableBuffer(size));
  ARROW_ASSIGN_OR_RAISE(size, Read(size, buffer->mutable_data()));
  ARROW_RETURN_NOT_OK(buffer->Resize(size, /*shrink_to_fit=*/false));
  return buffer;
}

arrow::Status Input::CheckEnd() {
  if (command_ != 0) ARROW_RETURN_NOT_OK(WaitForCommand());
  if (struct stat now{};
      size_ && (fstat(descriptor_.fd(), &now) != 0 || now.st_size != at_start_.st_size ||
                now.st_mtim.tv_sec != at_start_.st_mtim.tv_sec ||
                now.st_mtim.tv_nsec != at_start_.st_mtim.tv_nsec)) {
    return arrow::Status::IOError(name_, " changed while it was read, so it is not stored");
  }
  return StopSignals::Check();
}

arrow::Status Input::WaitForCommand() {
  int status = 0;
  while (true) {
    const pid_t ended = waitpid(command_, &status, WNOHANG);
    if (ended < 0) return FileError("wait for", name_);
    if (ended > 0) break;
    ARROW_RETURN_NOT_OK(StopSignals::Check());
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  command_ = 0;
  if (status == 0) return arrow::Status::OK();
  return arrow::Status::IOError(
      "the command ", name_, WIFEXITED(status) ? " exited with status " : " was ended by signal ",
      WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), ", so its output is not stored");
}

arrow::Status Print(std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(STDOUT_FILENO, text.data(), text.size());
    if (count < 0 && !IsPassing(errno)) return FileError("write to", "stdout");
    if (count > 0) text.remove_prefix(count);
    if (text.empty()) break;
    ARROW_RETURN_NOT_OK(StopSignals::Check());
    IsReady(STDOUT_FILENO, POLLOUT);
  }
  return arrow::Status::OK();
}

}  // namespace sakia
