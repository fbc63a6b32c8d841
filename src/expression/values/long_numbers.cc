#include "expression/values/long_numbers.h"

#include <array>
#include <memory>
#include <string>

#include <mpdecimal.h>

namespace sakia::expression {
namespace {

mpd_context_t ExactContext() {
  mpd_context_t context;
  mpd_maxcontext(&context);
  return context;
}

mpd_context_t PythonContext() {
  mpd_context_t context = ExactContext();
  context.prec = 28;
  context.emax = 999'999;
  context.emin = -context.emax;
  return context;
}

void CheckDigits(int64_t digits) {
  if (digits > kMaxLength) Fail("the int would pass the limit of 100,000 digits");
}

class Number {
 public:
  Number() = default;
  explicit Number(Value value) {
    const mpd_context_t exact = ExactContext();
    if (value.form == Form::kDigits) {
      mpd_qset_string(&number_, std::string(value.text()).c_str(), &exact, &status_);
      Check();
    } else {
      mpd_qset_i64(&number_, value.integer, &exact, &status_);
      number_.exp = -value.size;
    }
  }
  Number(const Number&) = delete;
  Number& operator=(const Number&) = delete;
  ~Number() { mpd_del(&number_); }

  const mpd_t* get() const { return &number_; }

  /// Becomes the result of a function of libmpdec.
  template <typename Function, typename... Operands>
  void Set(Function function, const mpd_context_t& context, const Operands&... operands) {
    function(&number_, operands.get()..., &context, &status_);
    Check();
  }

  std::string_view Format(std::string_view spec, Memory& memory) {
    const mpd_context_t context = PythonContext();
    const std::unique_ptr<char, void (*)(void*)> text(
        mpd_qformat(&number_, std::string(spec).c_str(), &context, &status_), mpd_free);
    if (!text) Fail("the format spec does not suit a decimal");
    return memory.Copy(text.get());
  }

  Value ToInt(Memory& memory) {
    if (mpd_iszero(&number_) != 0) return Value::Int(0);
    CheckDigits(mpd_adjexp(&number_) + 1);
    return Value::IntFromDigits(Format("f", memory));
  }
  Value ToDecimal(Memory& memory) { return Value::Digits(Kind::kDecimal, Format("", memory)); }

 private:
  void Check() const {
    if ((status_ & (MPD_Division_by_zero | MPD_Division_undefined)) != 0) Fail("division by zero");
    if ((status_ & MPD_Overflow) != 0) Fail("the decimal is too large");
    if (mpd_isspecial(&number_) != 0) Fail("the decimal operation has no finite result");
  }

  std::array<mpd_uint_t, MPD_MINALLOC_MAX> words_;
  mpd_t number_{MPD_STATIC | MPD_STATIC_DATA, 0, 0, 0, MPD_MINALLOC_MAX, words_.data()};
  uint32_t status_ = 0;
};

/// Division of every kind cuts toward zero here.
auto* FunctionOf(Operator op) {
  static constexpr std::array kFunctions = {mpd_qadd,    mpd_qsub, mpd_qmul, mpd_qdiv,
                                            mpd_qdivint, mpd_qrem, mpd_qpow};
  return kFunctions.at(static_cast<size_t>(op));
}

}  // namespace

Value LongIntegerArithmetic(Operator op, Value left, Value right, Memory& memory) {
  const Number a(left);
  const Number b(right);
  mpd_context_t context = ExactContext();
  // A power past the limit is rounded, and so is refused without being worked out in full.
  if (op == Operator::kPower) context.prec = kMaxLength;
  Number result;
  result.Set(FunctionOf(op), context, a, b);
  const bool divides = op == Operator::kFloorDivide || op == Operator::kModulo;
  if (divides && mpd_sign(a.get()) != mpd_sign(b.get())) {
    Number rest;
    rest.Set(mpd_qrem, context, a, b);
    if (mpd_iszero(rest.get()) == 0) {
      result.Set(mpd_qadd, context, result,
                 Number(op == Operator::kModulo ? right : Value::Int(-1)));
    }
  }
  return result.ToInt(memory);
}

std::string_view LongQuotient(Value left, Value right, Memory& memory) {
  mpd_context_t context = ExactContext();
  context.prec = 800;  // A point midway between two doubles has at most 768 digits.
  context.round = MPD_ROUND_05UP;
  Number result;
  result.Set(mpd_qdiv, context, Number(left), Number(right));
  return result.Format("", memory);
}

Value LongDecimalArithmetic(Operator op, Value left, Value right, Memory& memory) {
  Number result;
  result.Set(FunctionOf(op), PythonContext(), Number(left), Number(right));
  return result.ToDecimal(memory);
}

Value SignedDecimal(Operator sign, Value decimal, Memory& memory) {
  Number result;
  result.Set(sign == Operator::kAdd ? mpd_qplus : mpd_qminus, PythonContext(), Number(decimal));
  return result.ToDecimal(memory);
}

std::strong_ordering CompareLong(Value left, Value right) {
  uint32_t status = 0;
  return mpd_qcmp(Number(left).get(), Number(right).get(), &status) <=> 0;
}

Value TruncateLong(Value number, Memory& memory) {
  Number result;
  result.Set(mpd_qtrunc, ExactContext(), Number(number));
  return result.ToInt(memory);
}

void AppendLong(Value number, std::string_view spec, Text& out) {
  Number exact(number);
  if (spec.ends_with('f') || spec.ends_with('F') || spec.ends_with('%')) {
    CheckLength(std::abs(exact.get()->exp));
  }
  out.Append(exact.Format(spec, out.memory()));
}

}  // namespace sakia::expression
