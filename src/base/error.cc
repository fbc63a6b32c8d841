#include "sakia/error.h"

#include <memory>

namespace sakia {
namespace {

class KindDetail final : public arrow::StatusDetail {
 public:
  explicit KindDetail(ErrorKind kind) : kind_(kind) {}

  const char* type_id() const override { return "sakia::ErrorKind"; }
  std::string ToString() const override { return std::to_string(static_cast<int>(kind_)); }
  ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace

arrow::Status MakeError(ErrorKind kind, std::string message) {
  const bool from_outside = kind == ErrorKind::kNotFound || kind == ErrorKind::kTemporary;
  return {from_outside ? arrow::StatusCode::IOError : arrow::StatusCode::Invalid,
          std::move(message), std::make_shared<KindDetail>(kind)};
}

ErrorKind KindOf(const arrow::Status& status) {
  const auto* detail = dynamic_cast<const KindDetail*>(status.detail().get());
  return detail ? detail->kind() : ErrorKind::kOther;
}

arrow::Status InContext(std::string_view context, const arrow::Status& status) {
  return status.ok() ? status : status.WithMessage(context, ": ", status.message());
}

int ExitCode(const arrow::Status& status) {
  if (status.ok()) return 0;
  switch (KindOf(status)) {
    case ErrorKind::kConfig:
    case ErrorKind::kBadStreamMap:
      return 2;
    case ErrorKind::kTemporary:
    case ErrorKind::kDisconnected:
      return 75;
    case ErrorKind::kAlreadyExists:
      return 3;
    case ErrorKind::kInterrupted:
      return 130;
    case ErrorKind::kTerminated:
      return 143;
    default:
      return 1;
  }
}

}  // namespace sakia
