#include "format/json/document.h"

#include <utility>

#include "format/json/parser.h"

namespace sakia {

arrow::Result<JsonDocument> ParseJsonDocument(std::string_view text) {
  auto owner = std::make_shared<JsonParser>();
  ARROW_ASSIGN_OR_RAISE(const JsonValue* root, owner->Parse(text));
  return JsonDocument(std::move(owner), root);
}

}  // namespace sakia
