#include "sql/duck.h"

#include <arrow/result.h>
#include <dlfcn.h>

namespace sakia::sql {
namespace {

const arrow::Result<void*>& Library() {
  static const arrow::Result<void*> library = []() -> arrow::Result<void*> {
    if (void* handle = dlopen("libduckdb.so", RTLD_LAZY | RTLD_LOCAL)) return handle;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message per thread
    return arrow::Status::IOError("cannot load DuckDB: ", dlerror());
  }();
  return library;
}

}  // namespace

arrow::Status LoadDuckDb() { return Library().status(); }
void* DuckDbSymbol(const char* name) { return dlsym(*Library(), name); }

void Destroy(duckdb_config& config) { DUCK(destroy_config)(&config); }
void Destroy(duckdb_database& database) { DUCK(close)(&database); }
void Destroy(duckdb_connection& connection) { DUCK(disconnect)(&connection); }
void Destroy(duckdb_prepared_statement& statement) { DUCK(destroy_prepare)(&statement); }
void Destroy(duckdb_result& result) { DUCK(destroy_result)(&result); }
void Destroy(duckdb_data_chunk& chunk) { DUCK(destroy_data_chunk)(&chunk); }
void Destroy(duckdb_logical_type& type) { DUCK(destroy_logical_type)(&type); }
void Destroy(duckdb_table_function& function) { DUCK(destroy_table_function)(&function); }
void Destroy(duckdb_arrow_options& options) { DUCK(destroy_arrow_options)(&options); }
void Destroy(duckdb_arrow_converted_schema& schema) {
  DUCK(destroy_arrow_converted_schema)(&schema);
}

arrow::Status ToStatus(duckdb_error_data error) {
  if (!error) return arrow::Status::OK();
  const arrow::Status status = arrow::Status::Invalid(DUCK(error_data_message)(error));
  DUCK(destroy_error_data)(&error);
  return status;
}

}  // namespace sakia::sql
