#include "pipeline/command/sample_project.h"

#include <array>
#include <string>
#include <utility>

#include "pipeline/front/definition.h"
#include "sakia/error.h"
#include "sakia/store.h"

namespace sakia::pipeline {
namespace {

constexpr auto kFiles = std::to_array<std::pair<std::string_view, std::string_view>>({
    {kUsualDocument, R"(apiVersion: sakia/v1
kind: Pipeline
metadata:
  name: orders
spec:
  source:
    type: object_store
    url: data/ # or s3://bucket/orders/
    format: { type: ndjson } # or parquet, json, csv
  transforms:
    - id: shape
      type: sql
      query: |
        SELECT id, buyer.city AS city, total, CAST(placed AS TIMESTAMP) AS placed_at
        FROM input
        WHERE status <> 'test'
  sink:
    # For PostgreSQL: write `type: postgres`, remove `path`, and set PGHOST and the like.
    type: duckdb
    path: warehouse.duckdb
    target: shop.orders
    create: true
  runtime:
    checkpoint: true # Each object loads once. Add a file to data/, and run again.
)"},
    {"data/orders-1.ndjson",
     R"({"id":1,"buyer":{"city":"Aswan"},"total":12.5,"placed":"2026-01-05T09:10:00Z","status":"paid"}
{"id":2,"buyer":{"city":"Lima"},"total":1,"placed":"2026-01-05T09:45:00Z","status":"test"}
{"id":3,"buyer":{"city":"Oslo"},"total":40,"placed":"2026-01-05T14:20:00+01:00","status":"paid"}
)"},
    {"data/orders-2.ndjson",
     R"({"id":4,"buyer":{"city":"Hue"},"total":7.25,"placed":"2026-01-06T08:30:00Z","status":"paid"}
{"id":5,"buyer":{"city":"Aswan"},"total":99.9,"placed":"2026-01-06T17:05:00Z","status":"open"}
)"},
});

}  // namespace

arrow::Status WriteSampleProject(const std::filesystem::path& folder) {
  for (const auto& [name, text] : kFiles) {
    if (std::filesystem::exists(folder / name)) {
      return Error(ErrorKind::kAlreadyExists, (folder / name).string(),
                   " exists; name another folder");
    }
  }
  ARROW_ASSIGN_OR_RAISE(const auto store,
                        OpenStore(std::filesystem::absolute(folder).string(), {}));
  for (const auto& [name, text] : kFiles) {
    ARROW_ASSIGN_OR_RAISE(const auto file,
                          store->Create(std::string(name), {.if_exists = IfExists::kRefuse}));
    ARROW_RETURN_NOT_OK(file->Write(text));
    ARROW_RETURN_NOT_OK(file->Close());
  }
  return arrow::Status::OK();
}

}  // namespace sakia::pipeline
