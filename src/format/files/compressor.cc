#include "format/files/compressor.h"

#include <cstdint>
#include <new>

#include <isa-l/igzip_lib.h>
#include <zlib-ng.h>
#include <zstd.h>

namespace sakia {
namespace {

constexpr size_t kMinOutputBytes = size_t{64} * 1024;

/// Drives a zlib-style `stream` by `step`, which returns whether there is more to do.
template <typename Stream, typename Step>
void Pump(Stream& stream, std::string_view input, ByteBuffer& out, Step step) {
  stream.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(input.data()));
  stream.avail_in = static_cast<uint32_t>(input.size());
  for (bool more = true; more;) {
    const auto room = static_cast<uint32_t>(kMinOutputBytes + stream.avail_in / 2);
    stream.next_out = reinterpret_cast<uint8_t*>(out.Reserve(room));
    stream.avail_out = room;
    more = step();
    out.Advance(room - stream.avail_out);
  }
}

/// ISA-L: several times as fast as any zlib, but it has only the lowest levels.
class FastGzip final : public Compressor {
 public:
  explicit FastGzip(int level) : level_(static_cast<uint32_t>(level)) {
    workspace_.Reserve(kWorkspaceBytes);
    Start();
  }

  arrow::Status Compress(std::string_view input, bool last, ByteBuffer& out) override {
    // ISA-L sizes its hash table by the last call's input if it has compressed nothing before,
    // so the start of a stream goes in as one piece.
    if (stream_.total_in == 0 && (!start_.empty() || (!last && input.size() < kStartBytes))) {
      start_.Append(input);
      if (!last && start_.size() < kStartBytes) return arrow::Status::OK();
      input = start_.view();
      start_.Truncate(0);
    }
    stream_.end_of_stream = static_cast<uint16_t>(last);
    int code = COMP_OK;
    Pump(stream_, input, out, [&] {
      code = isal_deflate(&stream_);
      return code == COMP_OK &&
             (last ? stream_.internal_state.state != ZSTATE_END : stream_.avail_in > 0);
    });
    if (code != COMP_OK) return arrow::Status::UnknownError("gzip failed with code ", code);
    if (last) Start();
    return arrow::Status::OK();
  }

 private:
  static constexpr uint32_t kWorkspaceBytes = ISAL_DEF_LVL3_DEFAULT;
  static constexpr size_t kStartBytes = size_t{128} << 10;

  void Start() {
    isal_deflate_init(&stream_);
    stream_.gzip_flag = IGZIP_GZIP;
    stream_.level = level_;
    stream_.level_buf = reinterpret_cast<uint8_t*>(workspace_.data());
    stream_.level_buf_size = kWorkspaceBytes;
  }

  const uint32_t level_;
  ByteBuffer workspace_;
  ByteBuffer start_;
  isal_zstream stream_{};
};

class TightGzip final : public Compressor {
 public:
  explicit TightGzip(int level) {
    constexpr int kGzipWindowBits = 15 + 16;
    if (zng_deflateInit2(&stream_, level, Z_DEFLATED, kGzipWindowBits, /*memLevel=*/8,
                         Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~TightGzip() override { zng_deflateEnd(&stream_); }

  arrow::Status Compress(std::string_view input, bool last, ByteBuffer& out) override {
    int code = Z_OK;
    Pump(stream_, input, out, [&] {
      code = zng_deflate(&stream_, last ? Z_FINISH : Z_NO_FLUSH);
      return code == Z_OK && (last || stream_.avail_in > 0);
    });
    if (code == Z_STREAM_ERROR) return arrow::Status::UnknownError("gzip failed with code ", code);
    if (last) zng_deflateReset(&stream_);
    return arrow::Status::OK();
  }

 private:
  zng_stream stream_{};
};

class Zstd final : public Compressor {
 public:
  explicit Zstd(const FormatOptions& options) : context_(ZSTD_createCCtx()) {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_, ZSTD_c_compressionLevel, options.level.value_or(1));
    if (options.format != Format::kParquet) {
      ZSTD_CCtx_setParameter(context_, ZSTD_c_checksumFlag, 1);
    } else if (!options.level) {
      // A table that stays in the first-level cache: on prose, a fifth less time for an eighth more
      // bytes. Other columns hardly change.
      ZSTD_CCtx_setParameter(context_, ZSTD_c_hashLog, 12);
    }
  }
  ~Zstd() override { ZSTD_freeCCtx(context_); }

  arrow::Status Compress(std::string_view input, bool last, ByteBuffer& out) override {
    ZSTD_inBuffer source{input.data(), input.size(), 0};
    for (size_t pending = 1; last ? pending > 0 : source.pos < source.size;) {
      // With room for the worst case, zstd writes in place instead of through its own buffer.
      const size_t room = kMinOutputBytes + ZSTD_compressBound(source.size - source.pos);
      ZSTD_outBuffer target{out.Reserve(room), room, 0};
      pending =
          ZSTD_compressStream2(context_, &target, &source, last ? ZSTD_e_end : ZSTD_e_continue);
      if (ZSTD_isError(pending) != 0) {
        return arrow::Status::UnknownError("zstd failed: ", ZSTD_getErrorName(pending));
      }
      out.Advance(target.pos);
    }
    return arrow::Status::OK();
  }

 private:
  ZSTD_CCtx* const context_;
};

}  // namespace

std::unique_ptr<Compressor> Compressor::Make(const FormatOptions& options) {
  if (options.codec == Codec::kZstd) return std::make_unique<Zstd>(options);
  if (options.codec != Codec::kGzip) return nullptr;
  const int level = options.level.value_or(1);
  if (level <= ISAL_DEF_MAX_LEVEL) return std::make_unique<FastGzip>(level);
  // zlib-ng's 3 is the next step after ISA-L's. Its 5 is within 3% of the size of gzip's usual 6.
  return std::make_unique<TightGzip>(level <= 7 ? level - 1 : level);
}

}  // namespace sakia
