// Gives the log another form.
#pragma once

#include <functional>
#include <string_view>

namespace sakia {

/// Called for one line at a time, with the level's name in capitals.
using LogWriter = std::function<void(std::string_view level, std::string_view text)>;

/// Takes the place of the usual line on stderr. Call it before other threads log.
void SetLogWriter(LogWriter writer);

}  // namespace sakia
