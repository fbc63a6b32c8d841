// The flags of a Singer target. cli.cc reads them, and shell completion lists them.
#pragma once

#include <string>

#include <CLI/CLI.hpp>

#include "sakia/cli.h"

namespace sakia {

struct TargetFlags {
  /// `app` fills this in as it parses.
  void AddTo(CLI::App& app, const TargetDefinition& definition) {
    app.set_help_flag("--help", "Print this help and exit");
    app.set_version_flag("--version", VersionText(definition), "Print the version and exit");
    app.add_option("--config", sources.files,
                   "A JSON file of settings, or ENV for variables and ./.env; may be repeated")
        ->type_name("FILE")
        ->allow_extra_args(false);
    app.add_option("--input", input_file, "Read messages from this file instead of stdin")
        ->type_name("FILE");
    app.add_flag("--about", about, "Describe the target and its settings, and exit");
    app.add_option("--format", about_format, "The format of --about")
        ->transform(CLI::IsMember({"text", "json", "markdown"}, CLI::ignore_case));
  }

  ConfigSources sources;
  std::string input_file = "-";
  bool about = false;
  std::string about_format = "text";
};

}  // namespace sakia
