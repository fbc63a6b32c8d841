#include "format/json/document.h"

#include "format/json/parser.h"

namespace sakia {

arrow::Result<JsonDocument> ParseJsonDocument(std::string_view text) {
  JsonParser parser;
  ARROW_RETURN_NOT_OK(parser.Parse(text));
  return parser.TakeResult();
}

}  // namespace sakia
