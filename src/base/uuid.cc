#include "sakia/uuid.h"

#include <uuid/uuid.h>

namespace sakia {

std::string NewUuid() {
  uuid_t bytes;
  uuid_generate_random(bytes);
  std::string text(UUID_STR_LEN - 1, '\0');
  uuid_unparse_lower(bytes, text.data());
  return text;
}

}  // namespace sakia
