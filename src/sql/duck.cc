#include "sql/duck.h"

namespace sakia::sql {

void Destroy(duckdb_config& config) { duckdb_destroy_config(&config); }
void Destroy(duckdb_database& database) { duckdb_close(&database); }
void Destroy(duckdb_connection& connection) { duckdb_disconnect(&connection); }
void Destroy(duckdb_prepared_statement& statement) { duckdb_destroy_prepare(&statement); }
void Destroy(duckdb_result& result) { duckdb_destroy_result(&result); }
void Destroy(duckdb_data_chunk& chunk) { duckdb_destroy_data_chunk(&chunk); }
void Destroy(duckdb_logical_type& type) { duckdb_destroy_logical_type(&type); }
void Destroy(duckdb_table_function& function) { duckdb_destroy_table_function(&function); }
void Destroy(duckdb_arrow_options& options) { duckdb_destroy_arrow_options(&options); }
void Destroy(duckdb_arrow_converted_schema& schema) {
  duckdb_destroy_arrow_converted_schema(&schema);
}

arrow::Status ToStatus(duckdb_error_data error) {
  if (!error) return arrow::Status::OK();
  const arrow::Status status = arrow::Status::Invalid(duckdb_error_data_message(error));
  duckdb_destroy_error_data(&error);
  return status;
}

}  // namespace sakia::sql
