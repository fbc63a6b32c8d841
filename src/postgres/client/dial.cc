#include "postgres/client/dial.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <future>
#include <map>
#include <sstream>
#include <thread>

#include "sakia/error.h"

namespace sakia::postgres {
namespace {

using Keywords = std::map<std::string, std::string>;

/// An unescaped `@` or `/` in a URL's password moves a part of it into the host, the port or the
/// database name, all of which messages quote.
bool PasswordSpills(std::string_view dsn) {
  if (!dsn.starts_with("postgres://") && !dsn.starts_with("postgresql://")) return false;
  const std::string_view rest = dsn.substr(dsn.find("//") + 2);
  const size_t at = rest.substr(0, rest.find('?', rest.find('/'))).rfind('@');
  return at != std::string_view::npos && rest.find_first_of("@/") < at;
}

arrow::Result<Keywords> KeywordsOf(const ConnectOptions& options) {
  // libpq's own complaint is not asked for: it quotes the string.
  const Owned<PQconninfoOption, PQconninfoFree> parsed(
      PQconninfoParse(options.dsn.c_str(), nullptr));
  if (!parsed || PasswordSpills(options.dsn)) {
    return Error(ErrorKind::kConfig,
                 "the PostgreSQL connection string is not valid; write "
                 "postgresql://user:password@host:port/database, with @, / and % in the password "
                 "as %40, %2F and %25, or key=value pairs");
  }
  Keywords keywords;
  for (const PQconninfoOption* option = parsed.get(); option->keyword; ++option) {
    if (option->val) keywords[option->keyword] = option->val;
  }
  for (const auto& [keyword, value] : options.keywords) keywords[keyword] = value;
  keywords["client_encoding"] = "UTF8";
  keywords.emplace("fallback_application_name", "sakia");
  // By default libpq waits for a dead server without end, and the kernel for two hours.
  keywords.emplace("keepalives_idle", "60");
  keywords.emplace("keepalives_interval", "10");
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment.
  if (!std::getenv("PGCONNECT_TIMEOUT")) keywords.emplace("connect_timeout", "30");
  return keywords;
}

Handle Connect(const Keywords& keywords) {
  std::vector<const char*> names;
  std::vector<const char*> values;
  for (const auto& [name, value] : keywords) {
    names.push_back(name.c_str());
    values.push_back(value.c_str());
  }
  names.push_back(nullptr);
  values.push_back(nullptr);
  return Handle(PQconnectdbParams(names.data(), values.data(), /*expand_dbname=*/0));
}

/// libpq gives no code for a failed connection, only words.
bool SoundsPassing(std::string_view message) {
  constexpr auto kSigns = std::to_array<std::string_view>({"Is the server running",
                                                           "timeout expired",
                                                           "server closed the connection",
                                                           "Connection reset",
                                                           "EOF detected",
                                                           "Temporary failure in name resolution",
                                                           "the database system is",
                                                           "too many clients",
                                                           "too many connections",
                                                           "connection slots",
                                                           "could not send",
                                                           "could not receive",
                                                           "SSL SYSCALL error",
                                                           "unexpected eof",
                                                           "closed unexpectedly",
                                                           "error response during SSL exchange",
                                                           "could not fork",
                                                           "terminating connection",
                                                           "no more connections allowed",
                                                           "session is read-only",
                                                           "in hot standby mode"});
  return std::ranges::any_of(kSigns, [&](std::string_view sign) { return message.contains(sign); });
}

}  // namespace

arrow::Result<Handle> Dial(const ConnectOptions& options) {
  ARROW_ASSIGN_OR_RAISE(Keywords keywords, KeywordsOf(options));
  if (options.stop.stop_requested()) return Cancelled();

  // Only libpq's blocking call times out and tries the next host, and nothing can interrupt it. So
  // it runs on a thread that a stop request leaves behind.
  std::packaged_task<Handle(const Keywords&)> task(Connect);
  std::future<Handle> pending = task.get_future();
  std::thread(std::move(task), std::move(keywords)).detach();
  while (pending.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    if (options.stop.stop_requested()) return Cancelled();
  }

  Handle handle = pending.get();
  if (PQstatus(handle.get()) == CONNECTION_OK) return handle;
  const std::string message = LastMessage(handle.get());
  return Error(SoundsPassing(message) ? ErrorKind::kDisconnected : ErrorKind::kOther,
               "cannot connect to PostgreSQL: ", message);
}

arrow::Status Cancelled() { return arrow::Status::Cancelled("cancelled"); }

std::string LastMessage(const PGconn* handle) {
  std::istringstream words(PQerrorMessage(handle));
  std::string line;
  for (std::string word; words >> word;) line += (line.empty() ? "" : " ") + word;
  return line;
}

}  // namespace sakia::postgres
