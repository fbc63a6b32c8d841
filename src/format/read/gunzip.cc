#include "format/read/gunzip.h"

#include <cstdint>

#include <isa-l/igzip_lib.h>

namespace sakia {
namespace {

class Gunzip final : public arrow::util::Decompressor {
 public:
  Gunzip() { Start(); }

  arrow::Result<DecompressResult> Decompress(int64_t input_bytes, const uint8_t* input,
                                             int64_t output_bytes, uint8_t* output) override {
    state_.next_in = const_cast<uint8_t*>(input);
    state_.avail_in = static_cast<uint32_t>(input_bytes);
    state_.next_out = output;
    state_.avail_out = static_cast<uint32_t>(output_bytes);
    // `isal_inflate` would read the header too, but loses its place in one that spans two calls.
    int code = state_.wrapper_flag == 0 ? isal_read_gzip_header(&state_, &header_) : ISAL_DECOMP_OK;
    if (code == ISAL_DECOMP_OK) code = isal_inflate(&state_);
    if (code < 0) {
      return arrow::Status::Invalid("the gzip data is damaged", code == ISAL_INCORRECT_CHECKSUM
                                                                    ? ": its checksum differs"
                                                                    : "");
    }
    return DecompressResult{state_.next_in - input, state_.next_out - output, false};
  }

  bool IsFinished() override { return state_.block_state == ISAL_BLOCK_FINISH; }

  arrow::Status Reset() override {
    Start();
    return arrow::Status::OK();
  }

 private:
  void Start() {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP;
    isal_gzip_header_init(&header_);
  }

  inflate_state state_{};
  isal_gzip_header header_{};
};

}  // namespace

std::unique_ptr<arrow::util::Decompressor> MakeGunzip() { return std::make_unique<Gunzip>(); }

}  // namespace sakia
