#include "format/read/parquet_reader.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <arrow/extension_type.h>
#include <arrow/type.h>

#include "base/ahead.h"
#include "format/decimal.h"
#include "format/read/parquet_file.h"
#include "sakia/error.h"

namespace sakia {
namespace {

using Type = std::shared_ptr<arrow::DataType>;

constexpr size_t kStartFiles = 64;
constexpr int64_t kOpenAheadBytes = 8 << 20;

/// One type for all those that differ only in how Arrow holds them, and one that DuckDB can read.
Type Plain(const Type& type) {
  switch (type->id()) {
    case arrow::Type::DICTIONARY:
      return Plain(static_cast<const arrow::DictionaryType&>(*type).value_type());
    case arrow::Type::EXTENSION: {
      const auto& extension = static_cast<const arrow::ExtensionType&>(*type);
      const std::string name = extension.extension_name();
      return name == "arrow.json" || name == "arrow.uuid" ? type : Plain(extension.storage_type());
    }
    case arrow::Type::HALF_FLOAT:
      return arrow::float32();
    case arrow::Type::LARGE_STRING:
    case arrow::Type::STRING_VIEW:
      return arrow::utf8();
    case arrow::Type::LARGE_BINARY:
    case arrow::Type::BINARY_VIEW:
      return arrow::binary();
    case arrow::Type::DECIMAL32:
    case arrow::Type::DECIMAL64:
    case arrow::Type::DECIMAL256: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(*type);
      if (decimal.precision() > Decimal::kMaxDigits) return arrow::utf8();
      return arrow::decimal128(decimal.precision(), decimal.scale());
    }
    case arrow::Type::TIMESTAMP: {
      const auto& timestamp = static_cast<const arrow::TimestampType&>(*type);
      return timestamp.timezone().empty() ? type : arrow::timestamp(timestamp.unit(), "UTC");
    }
    case arrow::Type::LIST:
    case arrow::Type::LARGE_LIST:
    case arrow::Type::FIXED_SIZE_LIST:
      return arrow::list(arrow::field("element", Plain(type->field(0)->type())));
    case arrow::Type::MAP: {
      const auto& map = static_cast<const arrow::MapType&>(*type);
      return arrow::map(Plain(map.key_type()), Plain(map.item_type()));
    }
    case arrow::Type::STRUCT: {
      arrow::FieldVector members;
      for (const auto& member : type->fields()) {
        members.push_back(arrow::field(member->name(), Plain(member->type())));
      }
      return arrow::struct_(members);
    }
    default:
      return type;
  }
}

/// The columns of some files, joined by name. Each has a type that holds all its values, or else
/// the cast to it fails.
class JoinedColumns {
 public:
  explicit JoinedColumns(const ReadOptions& options) : options_(&options) {}

  /// Says whether that changed anything.
  arrow::Result<bool> Add(const arrow::Schema& file) {
    bool changed = false;
    for (const auto& field : file.fields()) {
      if (options_->purpose(field->name()) == Purpose::kUnused) continue;
      if (file.GetFieldIndex(field->name()) < 0) {
        return arrow::Status::Invalid("two columns are named ", field->name());
      }
      const auto declared = std::ranges::find(options_->declared, field->name(), &Column::name);
      const Type type =
          declared == options_->declared.end() ? Plain(field->type()) : MarkedType(*declared);
      ARROW_ASSIGN_OR_RAISE(const bool widened, AddField(arrow::field(field->name(), type)));
      changed |= widened;
    }
    return changed;
  }

  std::shared_ptr<arrow::Schema> Schema() const {
    arrow::FieldVector fields = fields_;
    for (auto& field : fields) {
      if (field->type()->id() == arrow::Type::NA &&
          options_->purpose(field->name()) != Purpose::kComputed) {
        field = field->WithType(arrow::utf8());
      }
    }
    return arrow::schema(fields);
  }

 private:
  arrow::Result<bool> AddField(const std::shared_ptr<arrow::Field>& field) {
    const uint32_t number = index_.Add(JsonKey::Of(field->name()));
    if (number == fields_.size()) {
      fields_.push_back(field);
      return true;
    }
    auto rules = arrow::Field::MergeOptions::Permissive();
    rules.promote_decimal_to_float = false;
    const auto joined = fields_[number]->MergeWith(field, rules);
    if (!joined.ok()) {
      return arrow::Status::Invalid("column '", field->name(), "' is ", *field->type(),
                                    " here and ", *fields_[number]->type(),
                                    " in an earlier object; declare its type in source.columns");
    }
    return !std::exchange(fields_[number], *joined)->Equals(*joined);
  }

  const ReadOptions* options_;
  KeyIndex index_;
  arrow::FieldVector fields_;
};

/// Opens files ahead of their use.
class FileQueue {
 public:
  FileQueue(Inputs& inputs, std::vector<size_t> order)
      : inputs_(inputs),
        order_(std::move(order)),
        files_(FetchPool(), kMaxFetches, kOpenAheadBytes) {}

  /// Null at the end.
  arrow::Result<std::unique_ptr<ParquetFile>> Next() {
    for (; next_ < order_.size() && files_.has_room() && files_.size() < inputs_.ReadsAtOnce();
         ++next_) {
      const size_t input = order_[next_];
      files_.Push([this, input] { return ParquetFile::Open(inputs_, input); },
                  std::min(inputs_.Size(input), ParquetFile::kSmallBytes));
    }
    if (files_.empty()) return nullptr;
    return files_.Pop();
  }

 private:
  Inputs& inputs_;
  const std::vector<size_t> order_;
  size_t next_ = 0;
  Ahead<std::unique_ptr<ParquetFile>> files_;
};

class ParquetScan final : public Scan {
 public:
  ParquetScan(Inputs& inputs, std::vector<size_t> order, JoinedColumns known,
              std::shared_ptr<arrow::Schema> wanted)
      : inputs_(inputs),
        files_(inputs, std::move(order)),
        known_(std::move(known)),
        wanted_(std::move(wanted)) {}

  arrow::Result<Piece> Next() override {
    while (true) {
      if (file_) {
        ARROW_ASSIGN_OR_RAISE(Piece piece, file_->Next());
        if (piece.batch) return piece;
      }
      ARROW_ASSIGN_OR_RAISE(file_, files_.Next());
      if (!file_) return Piece{};
      if (known_.Add(file_->schema()).ValueOr(true)) {
        return arrow::Status::Invalid(inputs_.Name(file_->input()),
                                      ": its columns differ from those of the first objects");
      }
      ARROW_RETURN_NOT_OK(file_->Select(wanted_));
    }
  }

 private:
  Inputs& inputs_;
  FileQueue files_;
  JoinedColumns known_;
  const std::shared_ptr<arrow::Schema> wanted_;
  std::unique_ptr<ParquetFile> file_;
};

class ParquetReader final : public Reader {
 public:
  ParquetReader(Inputs& inputs, ReadOptions options)
      : inputs_(inputs), options_(std::move(options)), columns_(options_) {}

  arrow::Result<bool> Survey(const std::vector<size_t>& inputs, Extent extent) override {
    std::vector<size_t> order = inputs;
    if (extent == Extent::kStart && order.size() > kStartFiles) order.resize(kStartFiles);
    const bool all = order.size() == inputs.size();
    columns_ = JoinedColumns(options_);
    FileQueue files(inputs_, std::move(order));
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const std::unique_ptr<ParquetFile> file, files.Next());
      if (!file) break;
      ARROW_RETURN_NOT_OK(
          InContext(inputs_.Name(file->input()), columns_.Add(file->schema()).status()));
    }
    for (const Column& column : options_.declared) {
      ARROW_RETURN_NOT_OK(columns_.Add(arrow::Schema({arrow::field(column.name, arrow::null())})));
    }
    return all;
  }

  std::shared_ptr<arrow::Schema> schema() const override { return columns_.Schema(); }

  std::unique_ptr<Scan> Open(std::vector<size_t> inputs,
                             const std::vector<int>& columns) const override {
    const std::shared_ptr<arrow::Schema> all = schema();
    arrow::FieldVector fields(columns.size());
    std::ranges::transform(columns, fields.begin(), [&](int column) { return all->field(column); });
    return std::make_unique<ParquetScan>(inputs_, std::move(inputs), columns_,
                                         arrow::schema(fields));
  }

 private:
  Inputs& inputs_;
  const ReadOptions options_;
  JoinedColumns columns_;
};

}  // namespace

std::unique_ptr<Reader> MakeParquetReader(Inputs& inputs, ReadOptions options) {
  return std::make_unique<ParquetReader>(inputs, std::move(options));
}

}  // namespace sakia
