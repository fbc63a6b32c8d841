// Conversions, random numbers, hashes, the `json` module, and the methods of dicts.
#include <memory>
#include <random>

#include <openssl/evp.h>

#include "expression/library/builtin.h"
#include "expression/values/collections.h"
#include "expression/values/json.h"
#include "expression/values/numbers.h"
#include "expression/values/spelling.h"

namespace sakia::expression {
namespace {

using enum Kind;

Value Int(const Call& call) {
  if (call[1].given() || call[0].is(kStr)) {
    return ParseInt(ExpectStr(call[0]), ExpectInt(call[1], 10), call.memory);
  }
  return call[0].given() ? ToInt(call[0], call.memory) : Value::Int(0);
}

Value Float(const Call& call) {
  if (call[0].is(kStr)) return Value::Float(ParseFloat(call[0].text(), call.memory));
  return Value::Float(call[0].given() ? ToFloat(call[0]) : 0);
}

Value Str(const Call& call) {
  return call[0].given() ? ToStr(call[0], call.memory) : Value::Str("");
}

template <Kind kKind>
Value Collect(const Call& call) {
  const Values items = call[0].given() ? Iterate(call[0], call.memory) : Values();
  return kKind == kSet ? Distinct(kSet, items, call.memory) : Value::Collection(kKind, items);
}

Values ExpectPair(Value value, Memory& memory) {
  const Values pair = Iterate(value, memory);
  if (pair.size() != 2) Fail("expected a pair");
  return pair;
}

Value Dict(const Call& call) {
  if (call[0].is(kDict)) return call[0];
  List contents(call.memory);
  for (const Value item : Contents(Collect<kList>(call), call.memory)) {
    contents.AddAll(ExpectPair(item, call.memory));
  }
  return Distinct(kDict, contents.items(), call.memory);
}

Value Rand(const Call& /*call*/) {
  thread_local std::mt19937_64 engine(std::random_device{}());
  return Value::Float(static_cast<double>(engine() >> 11) * 0x1p-53);
}

Value RandInt(const Call& call) {
  return ToInt(Value::Float(Rand(call).real * ToFloat(call[0])), call.memory);
}

/// Finding an algorithm costs more than hashing a short text, so each thread does it once.
class Hasher {
 public:
  explicit Hasher(const char* name)
      : algorithm_(EVP_MD_fetch(nullptr, name, nullptr), EVP_MD_free) {}

  Value HexDigest(const Call& call) {
    const std::string_view text = ExpectStr(call[0]);
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest;
    unsigned size = 0;
    if (EVP_DigestInit_ex2(context_.get(), algorithm_.get(), nullptr) != 1 ||
        EVP_DigestUpdate(context_.get(), text.data(), text.size()) != 1 ||
        EVP_DigestFinal_ex(context_.get(), digest.data(), &size) != 1) {
      Fail("OpenSSL does not offer this hash");
    }
    const size_t length = size_t{2} * size;
    char* const hex = call.memory.Allocate<char>(length);
    for (size_t i = 0; i < size; ++i) {
      hex[2 * i] = "0123456789abcdef"[digest[i] >> 4];
      hex[2 * i + 1] = "0123456789abcdef"[digest[i] & 15];
    }
    return Value::Str({hex, length});
  }

 private:
  std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> algorithm_;
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(),
                                                                   EVP_MD_CTX_free};
};

Value Md5(const Call& call) {
  thread_local Hasher hasher("MD5");
  return hasher.HexDigest(call);
}

Value Sha256(const Call& call) {
  thread_local Hasher hasher("SHA256");
  return hasher.HexDigest(call);
}

Value Dumps(const Call& call) {
  JsonStyle style{.sort_keys = IsTruthy(call[3]),
                  .ensure_ascii = !call[4].given() || IsTruthy(call[4])};
  if (const Value indent = call[1]; indent.is_something()) {
    Text spaces(call.memory);
    if (!indent.is(kStr)) {
      CheckLength(ExpectInt(indent));
      spaces.Repeat(" ", ExpectInt(indent));
    }
    style.indent = indent.is(kStr) ? indent.text() : spaces.view();
    style.comma = ",";
  }
  if (call[2].is_something()) {
    const Values separators = ExpectPair(call[2], call.memory);
    style.comma = ExpectStr(separators[0]);
    style.colon = ExpectStr(separators[1]);
  }
  return DumpJson(call[0], style, call.memory);
}

Value Loads(const Call& call) { return Value::FromJson(LoadJson(ExpectStr(call[0]), call.memory)); }

Value Get(const Call& call) {
  const Value found = Lookup(call.self, call[0], call.memory);
  if (found.given()) return found;
  return call[1].given() ? call[1] : Value::None();
}

template <typename Pick>
Value EachEntry(const Call& call, Pick pick) {
  const Values contents = Contents(call.self, call.memory);
  List picked(call.memory, contents.size() / 2);
  for (size_t i = 0; i < contents.size(); i += 2) picked.Add(pick(contents.subspan(i, 2)));
  return picked.Finish();
}

Value Keys(const Call& call) { return Value::Collection(kList, Iterate(call.self, call.memory)); }
Value DictValues(const Call& call) {
  return EachEntry(call, [](Values entry) { return entry[1]; });
}
Value Items(const Call& call) {
  return EachEntry(call, [](Values entry) { return Value::Collection(kTuple, entry); });
}

constexpr auto kBuiltins = std::to_array<Builtin>({
    {kAbsent, "int", "x? / base?", Int},
    {kAbsent, "float", "x? /", Float},
    {kAbsent, "str", "object?", Str},
    {kAbsent, "bool", "x? /", [](const Call& call) { return Value::Bool(IsTruthy(call[0])); }},
    {kAbsent, "list", "iterable? /", Collect<kList>},
    {kAbsent, "tuple", "iterable? /", Collect<kTuple>},
    {kAbsent, "set", "iterable? /", Collect<kSet>},
    {kAbsent, "dict", "iterable? /", Dict},
    {kAbsent, "rand", "", Rand},
    {kAbsent, "randint", "top", RandInt},
    {kAbsent, "md5", "string", Md5},
    {kAbsent, "sha256", "string", Sha256},
    {kAbsent, "json.dumps", "obj * indent? separators? sort_keys? ensure_ascii?", Dumps},
    {kAbsent, "json.loads", "s", Loads},
    {kDict, "get", "key default? /", Get},
    {kDict, "keys", "", Keys},
    {kDict, "values", "", DictValues},
    {kDict, "items", "", Items},
});

}  // namespace

std::span<const Builtin> CoreBuiltins() { return kBuiltins; }

}  // namespace sakia::expression
