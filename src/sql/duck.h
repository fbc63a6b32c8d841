// DuckDB's C API, for this folder only.
#pragma once

#include <arrow/status.h>
#include <duckdb.h>

namespace sakia::sql {

void Destroy(duckdb_config& config);
void Destroy(duckdb_database& database);
void Destroy(duckdb_connection& connection);
void Destroy(duckdb_prepared_statement& statement);
void Destroy(duckdb_result& result);
void Destroy(duckdb_data_chunk& chunk);
void Destroy(duckdb_logical_type& type);
void Destroy(duckdb_table_function& function);
void Destroy(duckdb_arrow_options& options);
void Destroy(duckdb_arrow_converted_schema& schema);

/// Owns one of DuckDB's handles.
template <typename T>
class Owned {
 public:
  explicit Owned(T handle = {}) : handle_(handle) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Destroy(handle_); }

  T get() const { return handle_; }
  T* address() { return &handle_; }
  /// Destroys the handle, and says where a new one goes.
  T* Reset() {
    Destroy(handle_);
    handle_ = {};
    return &handle_;
  }

 private:
  T handle_;
};

/// Consumes `error`, which is null after a call that worked.
arrow::Status ToStatus(duckdb_error_data error);

}  // namespace sakia::sql
