// A record, or any part of one, for code that looks at single records.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/result.h>

namespace sakia {

struct JsonValue;

using Time = std::chrono::sys_time<std::chrono::microseconds>;

/// A JSON value, or the absence of one. Cheap to copy. One that is handed to a call lasts for that
/// call only, and so do its parts.
class Value {
 public:
  /// An object or a list, which lasts as long as it is held.
  static arrow::Result<Value> Parse(std::string_view json);

  Value() = default;
  // For the library's own use.
  explicit Value(const JsonValue* borrowed) : value_(std::shared_ptr<void>(), borrowed) {}
  explicit Value(std::shared_ptr<const JsonValue> owned) : value_(std::move(owned)) {}

  bool exists() const { return value_ != nullptr; }
  /// True if it is absent, too.
  bool is_null() const;

  /// An object's member; absent if there is none, or if this is no object.
  Value operator[](std::string_view name) const;
  /// An object's members or a list's items.
  std::vector<Value> children() const;
  /// Of one of an object's `children()`.
  std::string_view name() const;

  /// Compact JSON, in which numbers keep their digits.
  std::string Json() const;
  /// A string as it is, nothing for a null, and any other value as `Json()`.
  std::string Text() const;

  // Each of these is empty if the value is not of that kind.
  std::optional<bool> Boolean() const;
  std::optional<int64_t> Integer() const;
  /// The nearest double.
  std::optional<double> Number() const;
  /// A date, or a date and time, which is in UTC unless it has an offset.
  std::optional<Time> DateTime() const;

 private:
  std::shared_ptr<const JsonValue> value_;
};

/// Changes a record's top-level properties. A change ends every `Value` taken from the record.
class RecordEditor {
 public:
  virtual ~RecordEditor() = default;

  virtual Value record() const = 0;
  virtual void SetText(std::string_view name, std::string_view text) = 0;
  virtual arrow::Status SetJson(std::string_view name, std::string_view json) = 0;
  virtual void Remove(std::string_view name) = 0;
};

// Parsers call these two on all cores, in any order, and for some records more than once. So they
// depend on the record alone, and own all that they capture. An error of the kind
// `kInvalidRecord` follows `on_invalid_record`; any other ends the run.

/// Names the group that a record belongs to.
using Router = std::function<arrow::Result<std::string>(const Value& record)>;
using Preprocessor = std::function<arrow::Status(RecordEditor& record)>;

}  // namespace sakia
