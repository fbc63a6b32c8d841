#include "pipeline/front/yaml.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "base/text_file.h"
#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

using Kind = YamlNode::Kind;

constexpr size_t kMaxDepth = 64;
constexpr size_t kMaxItems = 10'000;
/// Of the tree in memory, where each anchor and each alias is a copy.
constexpr size_t kMaxTreeBytes = size_t{32} << 20;

YAML::Mark MarkOf(const YamlNode& node) {
  YAML::Mark mark;
  mark.line = node.line - 1;
  return mark;
}

/// Pairs up children that are keys and values in turn.
void PairMembers(YamlNode& map) {
  std::vector<YamlNode> parts = std::exchange(map.children, {});
  std::set<std::string> keys;
  std::vector<YamlNode> inherited;
  for (size_t at = 0; at + 1 < parts.size(); at += 2) {
    const YamlNode& key = parts[at];
    YamlNode& value = parts[at + 1];
    const YAML::Mark mark = MarkOf(key);
    if (key.kind != Kind::kScalar) throw YAML::ParserException(mark, "a key must be plain text");
    if (!keys.insert(key.text).second) {
      throw YAML::ParserException(mark, std::format("the key `{}` is repeated", key.text));
    }
    value.key = key.text;
    value.line = key.line;
    if (key.text != "<<") {
      map.children.push_back(std::move(value));
    } else if (value.kind == Kind::kList) {
      inherited = std::move(value.children);
    } else {
      inherited.push_back(std::move(value));
    }
  }
  for (YamlNode& base : inherited) {
    if (base.kind != Kind::kMap)
      throw YAML::ParserException(MarkOf(base), "`<<` takes mappings only");
    for (YamlNode& member : base.children) {
      if (keys.insert(member.key).second) map.children.push_back(std::move(member));
    }
  }
}

/// Stops the parser in the only way that it offers: by throwing.
class TreeBuilder final : public YAML::EventHandler {
 public:
  YamlNode TakeRoot() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma or bracket, the parser would report empty documents for ever.
    if (mark.pos == std::exchange(document_start_, mark.pos)) {
      throw YAML::ParserException(mark, "a stray comma or bracket");
    }
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Open(mark, "", anchor, {});
    Close();
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (value.contains('\0')) throw YAML::ParserException(mark, "a NUL in text");
    Open(mark, tag, anchor, {.kind = Kind::kScalar, .text = value});
    Close();
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YAML::ParserException(mark, "an alias inside its anchor");
    Open(mark, "", YAML::NullAnchor, found->second);
    Close();
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Open(mark, tag, anchor, {.kind = Kind::kList});
  }
  void OnSequenceEnd() override { Close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(mark, tag, anchor, {.kind = Kind::kMap});
  }
  void OnMapEnd() override {
    PairMembers(open_.back().first);
    Close();
  }

 private:
  void Count(const YamlNode& node, size_t depth) {
    bytes_ += sizeof(node) + node.key.size() + node.text.size();
    if (depth > kMaxDepth) {
      throw YAML::ParserException(mark_, std::format("nested over {} levels deep", kMaxDepth));
    }
    if (bytes_ > kMaxTreeBytes) {
      throw YAML::ParserException(mark_, "its values and aliases expand to over 32 MiB");
    }
    for (const YamlNode& child : node.children) Count(child, depth + 1);
  }

  void Open(const YAML::Mark& mark, std::string_view tag, YAML::anchor_t anchor, YamlNode node) {
    mark_ = mark;
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:")) {
      throw YAML::ParserException(mark, "tags are not supported; quote text that starts with `!`");
    }
    Count(node, open_.size());
    node.line = mark.line + 1;
    open_.emplace_back(std::move(node), anchor);
  }

  void Close() {
    auto [node, anchor] = std::move(open_.back());
    open_.pop_back();
    if (node.children.size() > kMaxItems) {
      throw YAML::ParserException(MarkOf(node), std::format("over {} keys or items", kMaxItems));
    }
    if (anchor != YAML::NullAnchor) {
      Count(node, 0);
      anchors_[anchor] = node;
    }
    if (!open_.empty()) {
      open_.back().first.children.push_back(std::move(node));
    } else if (root_.kind == Kind::kNull) {
      root_ = std::move(node);
    } else if (node.kind != Kind::kNull) {
      throw YAML::ParserException(mark_, "a second document; a file may hold only one");
    }
  }

  std::vector<std::pair<YamlNode, YAML::anchor_t>> open_;
  std::map<YAML::anchor_t, YamlNode> anchors_;
  YamlNode root_;
  YAML::Mark mark_;
  size_t bytes_ = 0;
  int document_start_ = -1;
};

}  // namespace

const YamlNode* YamlNode::Find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &YamlNode::key);
  return kind != Kind::kMap || found == children.end() ? nullptr : &*found;
}

arrow::Result<YamlNode> ReadYamlFile(const std::filesystem::path& file) {
  ARROW_ASSIGN_OR_RAISE(std::string text, ReadTextFile(file));
  // yaml-cpp takes a quote that is never closed for a whole one if a line end comes last.
  text.erase(text.find_last_not_of(" \n") + 1);
  std::istringstream input(text);
  TreeBuilder builder;
  try {
    YAML::Parser parser(input);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    // What follows a colon is quoted from the file.
    return Error(ErrorKind::kConfig, file.string(), ": line ", error.mark.line + 1,
                 ": invalid YAML: ", error.msg.substr(0, error.msg.find(": ")));
  }
  return builder.TakeRoot();
}

}  // namespace sakia::pipeline
