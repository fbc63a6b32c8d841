// What a run does. Pipeline documents and Gojjam projects both become a `Plan`.
//
// A front end has checked all that needs no store, database or SQL binder, and has filled in every
// default. The engine checks the rest.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "format/read/reader.h"
#include "format/rows/column.h"
#include "postgres/database.h"
#include "sakia/format.h"
#include "sakia/store.h"

namespace sakia::pipeline {

/// The stage that a flow's objects are.
inline constexpr std::string_view kSourceStage = "source";

/// How a source's `url` and the keys under it are understood.
enum class Listing : uint8_t {
  /// One object, a folder or a pattern. Only the format's extensions count.
  kByExtension,
  /// `url` is the bucket, `raw_prefix` starts the keys, and every extension counts, as in Gojjam.
  kRawPrefix,
};

struct SourcePlan {
  /// As written, since Pramen's checkpoint keys are made from this spelling. Holds no secret.
  std::string url{};
  Listing listing = Listing::kByExtension;
  std::string raw_prefix{};
  StoreOptions store{};  ///< May hold secrets.

  std::vector<std::string> exclude{};  ///< Patterns of keys, relative to the source's folder.
  bool recursive = true;               ///< If not, only `name=value` folders are entered.
  bool skip_hidden = false;            ///< Names that start with `_` or `.`.
  bool path_columns = false;

  Format format = Format::kParquet;
  CsvOptions csv{};
  bool pandas_json = false;  ///< See `ReadOptions`.
  std::vector<Column> columns{};
};

struct TransformPlan {
  std::string id{};
  std::string from{};  ///< `kSourceStage`, or the id of an earlier transform.
  /// One SELECT. The only table that it may read is `input_name`, in any case.
  std::string query{};
  std::string input_name = "input";
};

enum class SinkMode : uint8_t { kAppend, kUpsert, kOverwrite };

struct PostgresSink {
  /// The variable that holds the connection string; empty if `connection` says it all.
  std::string dsn_variable{};
  /// If not, and the variable is unset, libpq's own `PG*` variables decide.
  bool dsn_variable_required = false;
  postgres::ConnectOptions connection{};  ///< Holds secrets. Its `dsn` is the variable's value.
  postgres::TableName target{};
};

struct DuckDbSink {
  std::string path{};
  postgres::TableName target{};  ///< The schema is `main` unless one was named.
};

struct ObjectSink {
  std::string url{};  ///< Of a folder. Holds no secret.
  StoreOptions store{};
  FormatOptions format{};
};

struct TerminalSink {};

struct SinkPlan {
  std::string id{};
  std::string from{};  ///< `kSourceStage`, or the id of a transform.
  std::variant<PostgresSink, DuckDbSink, ObjectSink, TerminalSink> place{};

  SinkMode mode = SinkMode::kAppend;  ///< `kUpsert` is for tables only.
  std::vector<std::string> keys{};
  std::string order_by{};
  bool create = false;
  bool add_columns = false;
  bool allow_empty = false;                 ///< An overwrite may have a source with no objects.
  bool recreate_if_columns_differ = false;  ///< For an overwrite.
};

enum class OnChanged : uint8_t { kLoad, kSkip, kFail };

struct CheckpointPlan {
  /// A Pramen store to honour too: a folder's path, or a PostgreSQL URL that may hold a password.
  std::string pramen_folder{};
  std::string pramen_dsn{};
  /// The ledger. An empty schema is that of each sink's target.
  postgres::TableName table{.schema = "", .name = "sakia_ledger"};
  OnChanged on_changed = OnChanged::kLoad;
};

/// One source, and the tree of stages that reads it.
struct Flow {
  std::string name{};  ///< The pipeline's name in ledgers and in Pramen's checkpoint keys.
  SourcePlan source{};
  std::vector<TransformPlan> transforms{};  ///< Each comes after the one it reads, and is read.
  std::vector<SinkPlan> sinks{};            ///< At least one.
  std::optional<CheckpointPlan> checkpoint{};
};

enum class Commit : uint8_t {
  kRun,     ///< One transaction for each database.
  kObject,  ///< Whole objects commit in groups. No sink overwrites.
};

struct RuntimePlan {
  int64_t target_batch_bytes = int64_t{8} << 20;
  int64_t max_inflight_bytes = int64_t{256} << 20;
  Commit commit = Commit::kRun;
  std::optional<int> connections{};  ///< For `Commit::kObject`; else the engine chooses.
  bool partial_aggregates = false;
  bool integer_division = false;  ///< Whether `7/2` is 3.
};

struct Plan {
  std::string name{};
  /// A document has one; a Gojjam project has one for each model. They run in this order, and
  /// commit together.
  std::vector<Flow> flows{};
  RuntimePlan runtime{};
};

}  // namespace sakia::pipeline
