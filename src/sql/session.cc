#include "sql/session.h"

#include <cstring>
#include <deque>
#include <filesystem>
#include <format>
#include <optional>
#include <utility>

#include <arrow/array/array_binary.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <arrow/util/io_util.h>
#include <arrow/util/string.h>

#include "sakia/error.h"
#include "sakia/uuid.h"
#include "sql/duck.h"
#include "sql/long_interval.h"
#include "sql/scan_function.h"

namespace sakia::sql {
namespace {

std::string Quote(std::string_view text, char mark) {
  std::string quoted(1, mark);
  for (const char letter : text) quoted.append(letter == mark ? 2 : 1, letter);
  return quoted + mark;
}

arrow::Status CheckNoNul(const std::string& sql) {
  if (!sql.contains('\0')) return arrow::Status::OK();
  return arrow::Status::Invalid("a query or a name holds a NUL; SQL files must be UTF-8");
}

/// Without the excerpt that DuckDB adds, which may be of SQL that the user never wrote.
std::string_view WithoutExcerpt(std::string_view message) {
  return message.substr(0, message.find("\n\nLINE "));
}

arrow::Status OpenDatabase(const SessionOptions& options, duckdb_database* database) {
  const std::string temporary = arrow::internal::GetEnvVar("TMPDIR").ValueOr("");
  const std::vector<std::pair<const char*, std::string>> settings = {
      {"autoinstall_known_extensions", "false"},
      {"autoload_known_extensions", "false"},
      {"threads", "1"},
      {"memory_limit", std::format("{}B", options.memory_bytes)},
      {"temp_directory",
       std::filesystem::path(temporary.empty() ? "/tmp" : temporary) / ("sakia-" + NewUuid())},
  };
  Owned<duckdb_config> config;
  duckdb_create_config(config.Reset());
  for (const auto& [name, value] : settings) {
    if (duckdb_set_config(config.get(), name, value.c_str()) != DuckDBSuccess) {
      return arrow::Status::Invalid("DuckDB refused the setting ", name);
    }
  }
  // A relative path could be read as a URL or as the name of an extension.
  const std::string path = options.path.empty() ? "" : std::filesystem::absolute(options.path);
  char* error = nullptr;
  if (duckdb_open_ext(path.c_str(), database, config.get(), &error) == DuckDBSuccess) {
    return arrow::Status::OK();
  }
  const std::string message = error;
  duckdb_free(error);
  const bool held = message.contains("Could not set lock");
  return MakeError(held ? ErrorKind::kTemporary : ErrorKind::kOther, message);
}

}  // namespace

class Session::Impl {
 public:
  class Reader;

  arrow::Status Open(const SessionOptions& options) {
    ARROW_RETURN_NOT_OK(OpenDatabase(options, database_.Reset()));
    if (duckdb_connect(database_.get(), connection_.Reset()) != DuckDBSuccess ||
        duckdb_connect(database_.get(), scan_connection_.Reset()) != DuckDBSuccess) {
      return arrow::Status::IOError("cannot connect to DuckDB");
    }
    ARROW_RETURN_NOT_OK(scan_.Register(scan_connection_.get()));
    on_stop_.emplace(options.stop, [this] { duckdb_interrupt(connection_.get()); });
    return Execute(
        std::format("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; SET integer_division = {};"
                    "SET enable_external_access = false",
                    options.integer_division));
  }

  ScanFunction& scan() { return scan_; }

  arrow::Status Execute(const std::string& statements) {
    ARROW_RETURN_NOT_OK(CheckNoNul(statements));
    Owned<duckdb_result> result;
    duckdb_query(connection_.get(), statements.c_str(), result.Reset());
    ARROW_RETURN_NOT_OK(StatusOf(result.address()));
    rows_changed_ = static_cast<int64_t>(duckdb_rows_changed(result.address()));
    return arrow::Status::OK();
  }

  int64_t rows_changed() const { return rows_changed_; }

  arrow::Status Prepare(const std::string& query, duckdb_prepared_statement* statement) {
    ARROW_RETURN_NOT_OK(CheckNoNul(query));
    if (duckdb_prepare(connection_.get(), query.c_str(), statement) == DuckDBSuccess) {
      return arrow::Status::OK();
    }
    ARROW_RETURN_NOT_OK(scan_.TakeFailure());
    return arrow::Status::Invalid(duckdb_prepare_error(*statement));
  }

  arrow::Status StatusOf(duckdb_result* result) {
    const char* message = duckdb_result_error(result);
    if (!message) return arrow::Status::OK();
    ARROW_RETURN_NOT_OK(scan_.TakeFailure());
    switch (duckdb_result_error_type(result)) {
      case DUCKDB_ERROR_INTERRUPT:
        return arrow::Status::Cancelled("run cancelled");
      case DUCKDB_ERROR_CONVERSION:
      case DUCKDB_ERROR_OUT_OF_RANGE:
      case DUCKDB_ERROR_INVALID_INPUT:
      case DUCKDB_ERROR_CONSTRAINT:
        return Error(ErrorKind::kInvalidRecord, WithoutExcerpt(message));
      case DUCKDB_ERROR_OUT_OF_MEMORY:
        return arrow::Status::OutOfMemory(std::string(message, std::strcspn(message, "\n")),
                                          "; raise runtime.maxInflightBytes");
      default:
        return arrow::Status::Invalid(WithoutExcerpt(message));
    }
  }

 private:
  int64_t rows_changed_ = 0;
  ScanFunction scan_;
  Owned<duckdb_database> database_;
  Owned<duckdb_connection> scan_connection_;
  Owned<duckdb_connection> connection_;
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
};

class Session::Impl::Reader final : public arrow::RecordBatchReader {
 public:
  explicit Reader(Impl& session) : session_(session) {}

  // A query that was not read to its end goes on, with its scans, until the next one starts.
  ~Reader() override {
    if (!ended_) std::ignore = session_.Execute("SELECT 1");
    std::ignore = session_.scan().TakeFailure();
  }

  arrow::Status Start(const std::string& query) {
    ARROW_RETURN_NOT_OK(session_.Prepare(query, statement_.Reset()));
    duckdb_execute_prepared_streaming(statement_.get(), result_.Reset());
    ARROW_RETURN_NOT_OK(session_.StatusOf(result_.address()));
    *options_.Reset() = duckdb_result_get_arrow_options(result_.address());

    std::deque<Owned<duckdb_logical_type>> owned_types;
    std::vector<duckdb_logical_type> types;
    std::vector<const char*> names;
    for (idx_t i = 0; i < duckdb_column_count(result_.address()); ++i) {
      types.push_back(
          owned_types.emplace_back(duckdb_column_logical_type(result_.address(), i)).get());
      names.push_back(duckdb_column_name(result_.address(), i));
    }
    ArrowSchema schema;
    ARROW_RETURN_NOT_OK(ToStatus(
        duckdb_to_arrow_schema(options_.get(), types.data(), names.data(), types.size(), &schema)));
    return arrow::ImportSchema(&schema).Value(&schema_);
  }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    *batch = nullptr;
    if (!ended_) {
      const Owned chunk(duckdb_fetch_chunk(result_.get()));
      if (chunk.get()) {
        ARROW_RETURN_NOT_OK(CheckNoLongInterval(chunk.get(), *schema_));
        ArrowArray array;
        ARROW_RETURN_NOT_OK(
            ToStatus(duckdb_data_chunk_to_arrow(options_.get(), chunk.get(), &array)));
        return arrow::ImportRecordBatch(&array, schema_).Value(batch);
      }
    }
    // No chunk means a failure as well as the end.
    ended_ = true;
    return session_.StatusOf(result_.address());
  }

 private:
  Impl& session_;
  Owned<duckdb_prepared_statement> statement_;
  Owned<duckdb_result> result_;
  Owned<duckdb_arrow_options> options_;
  std::shared_ptr<arrow::Schema> schema_;
  bool ended_ = false;
};

arrow::Result<std::unique_ptr<Session>> Session::Open(const SessionOptions& options) {
  auto impl = std::make_unique<Impl>();
  ARROW_RETURN_NOT_OK(impl->Open(options));
  return std::unique_ptr<Session>(new Session(std::move(impl)));
}

Session::Session(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Session::~Session() = default;

void Session::SetTable(Table table) { impl_->scan().set_table(std::move(table)); }

arrow::Status Session::Execute(const std::string& statements) { return impl_->Execute(statements); }

int64_t Session::rows_changed() const { return impl_->rows_changed(); }

arrow::Result<std::vector<std::string>> Session::ColumnNames(const std::string& query) {
  Owned<duckdb_prepared_statement> statement;
  ARROW_RETURN_NOT_OK(impl_->Prepare(query, statement.Reset()));
  std::vector<std::string> names;
  for (idx_t i = 0; i < duckdb_prepared_statement_column_count(statement.get()); ++i) {
    const char* name = duckdb_prepared_statement_column_name(statement.get(), i);
    names.emplace_back(name ? name : "");
    duckdb_free(const_cast<char*>(name));
  }
  return names;
}

arrow::Result<Batches> Session::Stream(const std::string& query) {
  auto reader = std::make_shared<Impl::Reader>(*impl_);
  ARROW_RETURN_NOT_OK(reader->Start(query));
  return reader;
}

arrow::Result<Session::Texts> Session::Fetch(const std::string& query) {
  ARROW_ASSIGN_OR_RAISE(const Batches batches, Stream(query));
  Texts rows;
  for (const auto& next : *batches) {
    ARROW_ASSIGN_OR_RAISE(const auto batch, next);
    const size_t first = rows.size();
    rows.resize(first + batch->num_rows());
    for (const auto& column : batch->column_data()) {
      for (size_t row = first; const auto text : arrow::StringArray(column)) {
        rows[row++].emplace_back(text.value_or(""));
      }
    }
  }
  return rows;
}

arrow::Result<std::vector<SqlColumn>> ColumnsOf(Session& session, const std::string& relation) {
  ARROW_ASSIGN_OR_RAISE(const auto names, session.ColumnNames("FROM " + relation));
  // DESCRIBE would call a column that has no type an INTEGER.
  ARROW_ASSIGN_OR_RAISE(
      const Session::Texts types,
      session.Fetch(std::format("SELECT typeof(COLUMNS(no_rows.*)) FROM (SELECT 1)"
                                " LEFT JOIN (FROM {} LIMIT 0) no_rows ON true",
                                relation)));
  std::vector<SqlColumn> columns;
  columns.reserve(names.size());
  for (size_t i = 0; i < names.size(); ++i) columns.push_back({names[i], types.at(0).at(i)});
  return columns;
}

std::string QuoteName(std::string_view name) { return Quote(name, '"'); }
std::string QuoteText(std::string_view text) { return Quote(text, '\''); }
std::string FoldName(std::string_view name) { return arrow::internal::AsciiToLower(name); }

}  // namespace sakia::sql
