#include "expression/fault.h"

namespace sakia::expression {
namespace {

template <typename Part>
std::string Joined(std::initializer_list<Part> parts) {
  std::string message;
  for (const Part& part : parts) message += part;
  return message;
}

}  // namespace

void FailWith(std::initializer_list<const char*> parts) {
  throw Fault(Joined(parts), std::nullopt);
}

void FailAt(size_t offset, std::initializer_list<std::string_view> parts) {
  throw Fault(Joined(parts), offset);
}

}  // namespace sakia::expression
