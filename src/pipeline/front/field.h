// Typed access to a YAML tree, with the path of each value for messages.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/status.h>

#include "pipeline/front/yaml.h"

namespace sakia::pipeline {

/// What is wrong with one file. The first fault of shape hides all else; broken rules add up.
class Problems {
 public:
  explicit Problems(std::string file) : file_(std::move(file)) {}

  void AddShape(int line, std::string_view path, std::string_view message);
  void AddRule(std::string_view path, std::string_view message);
  /// OK, or an `ErrorKind::kConfig`.
  arrow::Status ToStatus() const;

 private:
  std::string file_;
  std::string shape_;
  std::vector<std::string> rules_;
};

/// The spellings of an enum's values. The first that has a value is the one to print.
template <typename Value>
using Spelling = std::pair<std::string_view, Value>;

/// A place in the tree, which may hold nothing; null counts as nothing. A call that finds the wrong
/// shape notes that in `Problems` and returns an empty value, so a reader needs no checks.
class Field {
 public:
  /// Borrows both.
  Field(const YamlNode& root, Problems& problems) : Field(&root, root.line, "", &problems) {}

  Field operator[](std::string_view key) const;
  /// A list's items; none if absent.
  std::vector<Field> Items() const;
  /// A map's members; none if absent.
  std::vector<Field> Members() const;

  bool present() const { return node_ != nullptr && node_->kind != YamlNode::Kind::kNull; }
  bool is_scalar() const { return present() && node_->kind == YamlNode::Kind::kScalar; }
  std::string key() const { return node_ ? node_->key : ""; }

  Field Required() const;
  /// Refuses a member that has none of these keys.
  void Only(const std::vector<std::string_view>& keys) const;

  std::string Text(std::string_view fallback = "") const;
  /// Text that is not blank.
  std::string Word(std::string_view fallback = "") const;
  std::vector<std::string> Words() const;
  bool Flag(bool fallback = false) const;
  int64_t Integer(int64_t fallback, int64_t least,
                  int64_t most = std::numeric_limits<int64_t>::max()) const;

  /// The index of the text among `names`; 0 if absent.
  size_t OneOf(const std::vector<std::string_view>& names) const;
  /// The first choice is the default.
  template <typename Spellings>
  auto Choice(const Spellings& spellings) const {
    std::vector<std::string_view> names(spellings.size());
    std::ranges::transform(spellings, names.begin(), [](const auto& each) { return each.first; });
    return spellings[OneOf(names)].second;
  }

  void Misshapen(std::string_view message) const { problems_->AddShape(line_, path_, message); }
  void Breaks(std::string_view rule) const { problems_->AddRule(path_, rule); }

 private:
  Field(const YamlNode* node, int line, std::string path, Problems* problems)
      : node_(node), line_(line), path_(std::move(path)), problems_(problems) {}

  /// False if absent; notes another kind.
  bool Holds(YamlNode::Kind kind, std::string_view expected) const;
  Field Member(const YamlNode* member, std::string_view key) const;

  const YamlNode* node_;
  int line_;
  std::string path_;
  Problems* problems_;
};

bool IsBlank(std::string_view text);

}  // namespace sakia::pipeline
