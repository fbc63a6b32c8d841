#include "upload/content_type.h"

#include <array>
#include <utility>

#include <arrow/util/string.h>

namespace sakia {
namespace {

// Not the system's table, so that a key gets the same type on every machine.
constexpr auto kTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {".arrow", "application/vnd.apache.arrow.file"},
    {".avif", "image/avif"},
    {".avro", "application/avro"},
    {".bmp", "image/bmp"},
    {".bz2", "application/x-bzip2"},
    {".css", "text/css"},
    {".csv", "text/csv"},
    {".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
    {".gif", "image/gif"},
    {".gz", "application/gzip"},
    {".htm", "text/html"},
    {".html", "text/html"},
    {".ico", "image/vnd.microsoft.icon"},
    {".jpeg", "image/jpeg"},
    {".jpg", "image/jpeg"},
    {".js", "text/javascript"},
    {".json", "application/json"},
    {".jsonl", "application/x-ndjson"},
    {".log", "text/plain"},
    {".md", "text/markdown"},
    {".mjs", "text/javascript"},
    {".mp3", "audio/mpeg"},
    {".mp4", "video/mp4"},
    {".ndjson", "application/x-ndjson"},
    {".parquet", "application/vnd.apache.parquet"},
    {".pdf", "application/pdf"},
    {".png", "image/png"},
    {".sql", "application/sql"},
    {".svg", "image/svg+xml"},
    {".tar", "application/x-tar"},
    {".tgz", "application/gzip"},
    {".tif", "image/tiff"},
    {".tiff", "image/tiff"},
    {".tsv", "text/tab-separated-values"},
    {".txt", "text/plain"},
    {".wasm", "application/wasm"},
    {".webp", "image/webp"},
    {".woff2", "font/woff2"},
    {".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
    {".xml", "application/xml"},
    {".xz", "application/x-xz"},
    {".yaml", "application/yaml"},
    {".yml", "application/yaml"},
    {".zip", "application/zip"},
    {".zst", "application/zstd"},
});

}  // namespace

std::string_view ContentTypeOf(std::string_view key) {
  const std::string lower = arrow::internal::AsciiToLower(key);
  for (const auto& [extension, type] : kTypes) {
    if (lower.ends_with(extension)) return type;
  }
  return "application/octet-stream";
}

}  // namespace sakia
