// One run of `sakia put`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sakia/put.h"

namespace sakia {

struct PutRequest {
  /// The sources and then, unless there is a `config_file`, the destination.
  std::vector<std::string> paths;
  /// Its output is the one source.
  std::vector<std::string> command;
  std::string config_file;
  /// They beat the fields of `config_file`.
  PutOptions options;
  /// Of what comes from stdin or the command.
  std::string name;
  /// Requests at once.
  std::optional<int> concurrency;
  bool tee = false;
  bool records = false;
  bool dry_run = false;
  bool json = false;
};

/// Takes over the process's signals and heap settings, logs, and returns the exit status.
int RunPut(PutRequest request);

}  // namespace sakia
