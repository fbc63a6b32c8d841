// Which objects a pipeline has loaded into a table, kept in the same database as the rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/result.h>
#include <arrow/status.h>

#include "postgres/database.h"

namespace sakia::postgres {

inline constexpr std::string_view kDefaultLedgerName = "sakia_ledger";

/// One version of an object. Borrows its texts.
struct ObjectId {
  std::string_view url;
  int64_t size = 0;
  std::string_view version;  ///< The ETag, or a local file's time.
};

enum class Standing : uint8_t {
  kUnknown,  ///< No entry has its URL. Only here may Pramen's checkpoints speak: see `Adopt`.
  kReset,    ///< Pending again, whatever Pramen's checkpoints say.
  kChanged,  ///< Another version of it is done, and this one is not.
  kDone,
};

struct Survey {
  std::vector<Standing> standings;  ///< One for each object asked about.
  /// If not, old entries are void and every object is `kUnknown`.
  bool target_exists = false;
  /// If this pipeline has no entries: another one that has loaded some of these objects into the
  /// target, and so is probably this one's old name. Else empty.
  std::string renamed_from;
};

struct LedgerOptions {
  std::string pipeline;
  TableName target;
  TableName table;  ///< The ledger itself: usually `{target.schema, kDefaultLedgerName}`.
};

/// The entries of one pipeline and one target. Borrows its `Database`.
///
/// A run goes: `Check`; `Create`; then for each transaction `Begin`, `Adopt`, `Claim`, load what
/// `Claim` returned, `Commit`. With several targets, claim for them in the order of their names.
/// No call makes a round trip per object, and none takes the same URL twice.
class Ledger {
 public:
  Ledger(Database& database, LedgerOptions options)
      : database_(database), options_(std::move(options)) {}

  /// Reads only, and needs neither the ledger nor the target to exist. A racing run can make the
  /// answer stale: only `Claim` decides what is loaded.
  arrow::Result<Survey> Check(std::span<const ObjectId> objects);

  /// Makes the ledger and its schema if they are missing; the calls below need it. Outside a
  /// transaction it commits at once, so that racing runs do not wait for a whole load; inside one
  /// (a smoke run) it rolls back with it. A role that may not gets the SQL for an administrator.
  arrow::Status Create();

  // The calls below belong inside a transaction, before `TableWriter::Open`. If the target does not
  // exist, they first take the lock under which it is created, and drop its old entries.

  /// Records `objects` as loaded, and returns the ascending indexes of those that were not done
  /// yet: load exactly these. Waits for a racing transaction that has claimed any of them.
  arrow::Result<std::vector<size_t>> Claim(std::span<const ObjectId> objects);

  /// Records as done what Pramen loaded, but for URLs that have an entry.
  arrow::Status Adopt(std::span<const ObjectId> objects);

  /// Records `objects` as done without a load, and counts those that were not. The target must
  /// exist.
  arrow::Result<int64_t> Mark(std::span<const ObjectId> objects);

  /// Makes every version of these URLs pending again, whether or not they have entries.
  arrow::Status Reset(std::span<const ObjectId> objects);

  /// Drops this pipeline's entries, after waiting for any other overwrite of the target. An
  /// overwrite calls it before `Claim`.
  arrow::Status Clear();

 private:
  Database& database_;
  LedgerOptions options_;
};

/// The keys that Pramen's table `pramen_checkpoints` calls completed; none if it does not exist.
arrow::Result<std::vector<std::string>> ReadPramenCheckpoints(Database& database);

}  // namespace sakia::postgres
