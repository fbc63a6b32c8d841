// The language of stream maps: one Python expression, with Python's results.
#pragma once

#include <memory>
#include <string_view>

#include <arrow/result.h>

#include "format/json/document.h"

namespace sakia {

/// Compiled once. Cheap to copy, and safe on any thread.
class Expression {
 public:
  /// What names stand for.
  struct Scope {
    const JsonValue& record;         ///< `record`, `_`, and each property by its name.
    std::string_view property;       ///< `self` is this property of the record.
    std::string_view stream;         ///< `__stream_name__`.
    std::string_view source_stream;  ///< `__original_stream_name__`.
  };

  /// One thread's memory. Results last until `Clear`, and no longer than their scope's record.
  class Workspace {
   public:
    Workspace();
    ~Workspace();
    void Clear();

    class Impl;
    Impl& impl() { return *impl_; }

   private:
    std::unique_ptr<Impl> impl_;
  };

  /// `config` is the object that the name `config` stands for. An error gives the column.
  static arrow::Result<Expression> Compile(std::string_view source, JsonDocument config);

  // An error of these two never holds a value, nor any part of one: maps hide personal data.

  /// The result as JSON; dates and times become ISO 8601 strings.
  arrow::Result<const JsonValue*> Evaluate(const Scope& scope, Workspace& workspace) const;
  /// Whether the result is truthy.
  arrow::Result<bool> Test(const Scope& scope, Workspace& workspace) const;

 private:
  class Program;
  explicit Expression(std::shared_ptr<const Program> program) : program_(std::move(program)) {}

  std::shared_ptr<const Program> program_;
};

}  // namespace sakia
