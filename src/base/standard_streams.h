#pragma once

#include <initializer_list>

#include <fcntl.h>
#include <unistd.h>

namespace sakia {

/// Call it before anything is opened. Otherwise a file or a socket could get the number of a closed
/// stdout or stderr, and with it the log. Each stand-in faces the wrong way, so using it fails.
inline void ReserveStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace sakia
