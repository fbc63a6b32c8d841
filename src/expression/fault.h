// How compiling and evaluating fail. A fault becomes a status before it leaves this module.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sakia::expression {

struct Fault : std::runtime_error {
  Fault(const std::string& message, std::optional<size_t> place)
      : std::runtime_error(message), offset(place) {}

  std::optional<size_t> offset;  ///< In bytes of the source. Without one, the evaluator knows it.
};

/// Takes only C strings. Values are views, so none gets into a message by mistake.
[[noreturn]] void FailWith(std::initializer_list<const char*> parts);
template <typename... Parts>
[[noreturn]] void Fail(const Parts&... parts) {
  FailWith({parts...});
}

/// For a message that may quote the source.
[[noreturn]] void FailAt(size_t offset, std::initializer_list<std::string_view> parts);

}  // namespace sakia::expression
