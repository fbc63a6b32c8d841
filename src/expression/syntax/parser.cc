#include "expression/syntax/parser.h"

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "expression/syntax/calls.h"
#include "expression/syntax/lexer.h"
#include "expression/values/collections.h"
#include "expression/values/dates.h"
#include "expression/values/unicode.h"

namespace sakia::expression {
namespace {

using enum Syntax;
using enum Operator;
using Type = Token::Type;

// Parsing recurses for each level of nesting, and evaluating for each level of the tree.
constexpr int kMaxNesting = 100;
constexpr int kMaxHeight = 1000;

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"and",    "as",   "assert", "async",  "await",  "break",   "class",    "continue",
     "def",    "del",  "elif",   "else",   "except", "finally", "for",      "from",
     "global", "if",   "import", "in",     "is",     "lambda",  "nonlocal", "not",
     "or",     "pass", "raise",  "return", "try",    "while",   "with",     "yield"});

constexpr auto kMeanings = std::to_array<std::pair<std::string_view, Meaning>>({
    {"record", Meaning::kRecord},
    {"_", Meaning::kRecord},
    {"self", Meaning::kSelf},
    {"config", Meaning::kConfig},
    {"__stream_name__", Meaning::kStream},
    {"__original_stream_name__", Meaning::kSourceStream},
});

/// With how tightly each binds.
constexpr auto kBinaryOperators = std::to_array<std::pair<Operator, int>>({{kBitOr, 1},
                                                                           {kBitXor, 2},
                                                                           {kBitAnd, 3},
                                                                           {kShiftLeft, 4},
                                                                           {kShiftRight, 4},
                                                                           {kAdd, 5},
                                                                           {kSubtract, 5},
                                                                           {kMultiply, 6},
                                                                           {kDivide, 6},
                                                                           {kFloorDivide, 6},
                                                                           {kModulo, 6}});

Node Constant(Value value, size_t offset = 0) { return {.offset = offset, .constant = value}; }

[[gnu::noinline]] void Adopt(Node& parent, Node&& child) {
  parent.height = std::max(parent.height, child.height + 1);
  if (parent.height > kMaxHeight) {
    FailAt(parent.offset, {"the expression passes the limit of 1,000 operations in a row"});
  }
  parent.children.push_back(std::move(child));
}

template <typename... Children>
Node Make(Syntax syntax, size_t offset, Children... children) {
  Node node{syntax, offset};
  (Adopt(node, std::move(children)), ...);
  return node;
}

template <typename... Operands>
Node Operation(Operator op, size_t offset, Operands... operands) {
  Node node = Make(sizeof...(operands) == 1 ? kUnary : kBinary, offset, std::move(operands)...);
  node.op = op;
  return node;
}

Node Display(Kind kind, size_t offset) {
  return {.syntax = kDisplay, .offset = offset, .kind = kind};
}

class Parser {
 public:
  Parser(std::string_view source, Memory& constants) : lexer_(source), memory_(constants) {}

  Node ParseAll() {
    try {
      Node root = Tuple(&Parser::Expression);
      if (token().type != Type::kEnd) Unexpected();
      return root;
    } catch (Fault& fault) {
      if (!fault.offset) fault.offset = offset();
      throw;
    }
  }

 private:
  using Rule = Node (Parser::*)();

  const Token& token() const { return lexer_.token(); }
  size_t offset() const { return token().offset; }
  bool At(std::string_view text) const { return token().text == text; }
  bool AtClosing() const { return At(")") || At("]") || At("}") || token().type == Type::kEnd; }

  Token Peek() const {
    Lexer ahead = lexer_;
    ahead.Advance();
    return ahead.token();
  }

  bool Take(std::string_view text) {
    const bool found = At(text);
    if (found) lexer_.Advance();
    return found;
  }

  [[noreturn]] void Unexpected() const {
    if (token().type == Type::kEnd) FailAt(offset(), {"the expression ends too soon"});
    if (At("lambda")) FailAt(offset(), {"lambda is not supported"});
    FailAt(offset(), {"unexpected '", token().text, "'"});
  }

  void Expect(std::string_view text) {
    if (!Take(text)) Unexpected();
  }

  std::string_view Identifier() {
    const std::string_view word = token().text;
    if (token().type != Type::kWord || std::ranges::count(kKeywords, word) > 0) Unexpected();
    lexer_.Advance();
    return word;
  }

  Node Nested(Rule rule) {
    if (++nesting_ > kMaxNesting + 1) {
      FailAt(offset(), {"the expression passes the limit of 100 levels of nesting"});
    }
    Node node = (this->*rule)();
    --nesting_;
    return node;
  }

  /// One item, or a tuple of them with no brackets.
  Node Tuple(Rule item) {
    Node first = (this->*item)();
    if (!At(",")) return first;
    Node tuple = Display(Kind::kTuple, first.offset);
    Adopt(tuple, std::move(first));
    while (Take(",") && !AtClosing() && !At("in")) Adopt(tuple, (this->*item)());
    return tuple;
  }

  Node Expression() { return Nested(&Parser::Conditional); }

  Node Conditional() {
    Node result = Disjunction();
    const size_t at = offset();
    if (!Take("if")) return result;
    Node condition = Disjunction();
    Expect("else");
    return Make(kConditional, at, std::move(result), std::move(condition), Expression());
  }

  Node Logical(std::string_view word, Syntax syntax, Rule operand) {
    Node left = (this->*operand)();
    for (size_t at = offset(); Take(word); at = offset()) {
      left = Make(syntax, at, std::move(left), (this->*operand)());
    }
    return left;
  }
  Node Disjunction() { return Logical("or", kOr, &Parser::Conjunction); }
  Node Conjunction() { return Logical("and", kAnd, &Parser::Negation); }

  Node Negation() {
    const size_t at = offset();
    return Take("not") ? Make(kNot, at, Nested(&Parser::Negation)) : Comparison();
  }

  std::optional<Operator> TakeComparison() {
    if (Take("is")) return Take("not") ? kIsNot : kIs;
    if (Take("not")) {
      Expect("in");
      return kNotIn;
    }
    for (const Operator op :
         {kEqual, kNotEqual, kLess, kLessOrEqual, kGreater, kGreaterOrEqual, kIn}) {
      if (Take(SymbolOf(op))) return op;
    }
    return {};
  }

  Node Comparison() {
    Node first = Binary(1);
    Node chain{kComparison, offset()};
    std::optional<Operator> op = TakeComparison();
    if (!op) return first;
    Adopt(chain, std::move(first));
    for (; op; op = TakeComparison()) {
      chain.comparisons.push_back(*op);
      Adopt(chain, Binary(1));
    }
    return chain;
  }

  Node Binary(int least_binding) {
    Node left = Unary();
    while (true) {
      const auto* const found = std::ranges::find_if(
          kBinaryOperators, [&](const auto& entry) { return At(SymbolOf(entry.first)); });
      if (found == kBinaryOperators.end() || found->second < least_binding) return left;
      const size_t at = offset();
      lexer_.Advance();
      left = Operation(found->first, at, std::move(left), Binary(found->second + 1));
    }
  }

  Node Unary() {
    size_t at = offset();
    for (const Operator op : {kAdd, kSubtract, kInvert}) {
      if (Take(SymbolOf(op))) return Operation(op, at, Nested(&Parser::Unary));
    }
    Node base = Postfix();
    at = offset();
    if (!Take("**")) return base;
    return Operation(kPower, at, std::move(base), Nested(&Parser::Unary));
  }

  Node Postfix() {
    Node node = Atom();
    for (size_t at = offset(); At(".") || At("["); at = offset()) {
      node = Take(".") ? Member(std::move(node)) : Index(std::move(node), at);
    }
    if (At("(")) FailAt(offset(), {"only functions and methods can be called"});
    return node;
  }

  Node Member(Node owner) {
    const size_t at = offset();
    const std::string_view name = Identifier();
    if (name.starts_with('_')) {
      FailAt(at, {"attributes that start with _ are refused; write ['", name, "'] for a key"});
    }
    if (name == "format" || name == "format_map") {
      FailAt(at, {".", name, " is refused; write an f-string, or ['", name, "'] for a key"});
    }
    Node node = Make(At("(") ? kMethodCall : kAttribute, at, std::move(owner));
    node.name = JsonKey::Of(name);
    return At("(") ? Arguments(std::move(node), name) : std::move(node);
  }

  Node Index(Node container, size_t at) {
    const auto bound = [&] { return At(":") || At("]") ? Constant({}) : Expression(); };
    Expect("[");
    Node node = Make(kSubscript, at, std::move(container),
                     At(":") ? Constant({}) : Tuple(&Parser::Expression));
    if (Take(":")) {
      node.syntax = kSlice;
      Adopt(node, bound());
      Adopt(node, Take(":") ? bound() : Constant({}));
    }
    Expect("]");
    return node;
  }

  Node Arguments(Node call, std::string_view name) {
    std::vector<std::string_view> keywords;
    Node entries = Display(Kind::kDict, offset());  // Those of `dict(key=value)`.
    Expect("(");
    for (bool named = false; !At(")");) {
      std::string_view keyword;
      if (token().type == Type::kWord && Peek().text == "=") {
        keyword = Identifier();
        Expect("=");
        named = true;
      } else if (named) {
        FailAt(offset(), {"an argument by position follows one by name"});
      }
      if (named && name == "dict") {
        Adopt(entries, Constant(Value::Str(keyword)));
        Adopt(entries, Expression());
      } else {
        keywords.push_back(keyword);
        Node argument = Expression();
        Adopt(call,
              At("for") ? Comprehension(Kind::kList, std::move(argument)) : std::move(argument));
      }
      if (!Take(",")) break;
    }
    Expect(")");
    const size_t at = call.offset;
    call.overloads = FindOverloads(call.syntax, name, keywords, at);
    if (entries.children.empty()) return call;
    return Operation(kBitOr, at, std::move(call), std::move(entries));
  }

  Node Atom() {
    const Token first = token();
    if (first.type == Type::kQuote) return Strings();
    if (first.type == Type::kNumber) {
      const Value number = NumberOf(first, memory_);
      lexer_.Advance();
      return Constant(number, first.offset);
    }
    if (Take("(")) return Brackets(Kind::kTuple, ")", first.offset);
    if (Take("[")) return Brackets(Kind::kList, "]", first.offset);
    if (Take("{")) return Brackets(At("}") ? Kind::kDict : Kind::kSet, "}", first.offset);
    if (Take("None")) return Constant(Value::None(), first.offset);
    if (Take("True") || Take("False")) {
      return Constant(Value::Bool(first.text == "True"), first.offset);
    }
    return NameOrFunction();
  }

  Node Name() {
    Node node{kName, offset()};
    node.name = JsonKey::Of(Identifier());
    for (const auto& [name, meaning] : kMeanings) {
      if (name == node.name.name) node.meaning = meaning;
    }
    return node;
  }

  /// A property may be named like a module: `json.size` is a key, and `json.loads` a function.
  Node NameOrFunction() {
    Node name = Name();
    std::string path(name.name.name);
    if (path == "fake" && At(".")) FailAt(name.offset, {"Faker is not supported"});
    const auto continues = [&] {
      const std::string longer = path + "." + std::string(Peek().text);
      return path != name.name.name || longer == "datetime.UTC" || LeadsToFunction(longer);
    };
    while (At(".") && continues()) {
      lexer_.Advance();
      path.append(".").append(Identifier());
      if (path == "datetime.timezone.utc" || path == "datetime.UTC") {
        return Constant(TimeZone(0), name.offset);
      }
    }
    if (At("(")) return Arguments({kFunctionCall, name.offset}, path);
    if (path != name.name.name) FailAt(name.offset, {"'", path, "' is not supported as a value"});
    return name;
  }

  Node Brackets(Kind kind, std::string_view closing, size_t at) {
    Node node = Display(kind, at);
    while (!At(closing)) {
      const bool is_first = node.children.empty();
      Node item = Expression();
      if (is_first && (At("for") || (kind == Kind::kTuple && !At(",")))) {
        if (At("for"))
          item = Comprehension(kind == Kind::kSet ? kind : Kind::kList, std::move(item));
        Expect(closing);
        return item;
      }
      Adopt(node, std::move(item));
      if (is_first && kind == Kind::kSet && At(":")) node.kind = Kind::kDict;
      if (node.kind == Kind::kDict) EntryValue(node);
      if (!Take(",")) break;
    }
    Expect(closing);
    return Folded(std::move(node));
  }

  void EntryValue(Node& dict) {
    Expect(":");
    Adopt(dict, Expression());
    if (At("for")) FailAt(offset(), {"dict comprehensions are not supported; write dict(pairs)"});
  }

  /// A collection of constants is made once.
  Node Folded(Node display) {
    List contents(memory_);
    const bool keyed = display.kind == Kind::kSet || display.kind == Kind::kDict;
    for (const Node& child : display.children) {
      // One that cannot be a key fails only if it is reached.
      if (child.syntax != kConstant || (keyed && child.constant.is_collection())) return display;
      contents.Add(child.constant);
    }
    return Constant(
        keyed ? Distinct(display.kind, contents.items(), memory_) : contents.Finish(display.kind),
        display.offset);
  }

  Node Targets() { return Tuple(&Parser::Target); }
  Node Target() {
    if (!Take("(")) return Name();
    Node targets = Nested(&Parser::Targets);
    Expect(")");
    return targets;
  }

  Node Comprehension(Kind kind, Node item) {
    Node node = Make(kComprehension, offset(), std::move(item));
    node.kind = kind;
    for (size_t at = offset(); At("for") || At("if"); at = offset()) {
      if (node.children.size() > kMaxNesting) FailAt(at, {"the limit is 100 clauses"});
      if (Take("if")) {
        Adopt(node, Nested(&Parser::Disjunction));
        continue;
      }
      Expect("for");
      Node target = Targets();
      Expect("in");
      Adopt(node, Make(kFor, at, std::move(target), Nested(&Parser::Disjunction)));
    }
    return node;
  }

  /// Adjacent strings are one.
  Node Strings() {
    Node node{kFormatString, offset()};
    Text text(memory_);
    for (; token().type == Type::kQuote; lexer_.Advance()) {
      const Token quote = token();
      ReadParts(quote, false, node, text);
    }
    return FinishParts(std::move(node), text);
  }

  void ReadParts(const Token& quote, bool in_spec, Node& parts, Text& text) {
    while (lexer_.ReadText(quote, in_spec, text) == Lexer::Stop::kField) {
      if (text.size() > 0) Adopt(parts, Constant(Value::Str(memory_.Copy(text.view()))));
      text.Truncate(0);
      Adopt(parts, Field(quote));
    }
  }

  static Node FinishParts(Node parts, const Text& text) {
    Node last = Constant(text.Finish(), parts.offset);
    if (CountCharacters(text.view()) > kMaxLength) {
      FailAt(parts.offset, {"the string passes the limit of 100,000 characters"});
    }
    if (parts.children.empty()) return last;
    if (text.size() > 0) Adopt(parts, std::move(last));
    return parts;
  }

  /// Ends with the lexer just past the closing brace.
  Node Field(const Token& quote) {
    lexer_.Advance();
    const size_t at = offset();
    Node value = Tuple(&Parser::Expression);
    if (Take("!")) {
      if (Take("s")) {
        value =
            Make(kFormatString, at, Make(kField, at, std::move(value), Constant(Value::Str(""))));
      } else if (!Take("r")) {
        Expect("a");
      }
    }
    Node spec{kFormatString, at};
    Text text(memory_);
    if (At(":")) {
      if (++nesting_ > kMaxNesting) FailAt(at, {"the format spec is nested too deeply"});
      ReadParts(quote, true, spec, text);
      --nesting_;
    } else if (!At("}")) {
      Unexpected();
    }
    return Make(kField, at, std::move(value), FinishParts(std::move(spec), text));
  }

  Lexer lexer_;
  Memory& memory_;
  int nesting_ = 0;
};

}  // namespace

Node Parse(std::string_view source, Memory& constants) {
  if (!IsUtf8(source)) FailAt(0, {"the expression is not UTF-8"});
  return Parser(source, constants).ParseAll();
}

}  // namespace sakia::expression
