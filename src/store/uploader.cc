#include "store/uploader.h"

#include <algorithm>
#include <exception>
#include <future>
#include <stop_token>
#include <utility>
#include <vector>

#include <arrow/util/bit_util.h>

#include "sakia/error.h"
#include "sakia/log.h"
#include "store/atomic_writer.h"
#include "store/part_buffer.h"

namespace sakia {
namespace {

/// For the calls that follow a failure: the store may be down, and has had its time already.
RetryPolicy Briefly(RetryPolicy policy) {
  policy.max_attempts = std::min(policy.max_attempts, 3);
  policy.stop = {};
  return policy;
}

int64_t PartBytesFor(int64_t object_bytes, const UploadLimits& limits) {
  const int64_t needed = arrow::bit_util::CeilDiv(object_bytes, limits.max_parts);
  return needed <= limits.part_bytes ? limits.part_bytes
                                     : arrow::bit_util::RoundUp(needed, 1 << 20);
}

}  // namespace

class Uploader::Writer final : public AtomicWriter {
 public:
  Writer(std::shared_ptr<Uploader> uploader, std::string url, std::unique_ptr<Upload> upload,
         int64_t part_bytes)
      : AtomicWriter(std::move(url)),
        uploader_(std::move(uploader)),
        upload_(std::move(upload)),
        part_bytes_(part_bytes) {}
  ~Writer() override { Abandon(); }

 private:
  arrow::Status Append(Bytes bytes, const std::shared_ptr<arrow::Buffer>& owner) override {
    ARROW_RETURN_NOT_OK(PartFailure());
    while (!bytes.empty()) {
      // A full part waits for one more byte, since without one it is a whole object.
      if (buffer_.size() == part_bytes_) ARROW_RETURN_NOT_OK(MakeRoom());
      const size_t count = std::min<size_t>(bytes.size(), part_bytes_ - buffer_.size());
      ARROW_RETURN_NOT_OK(InContext(url(), buffer_.Append(bytes.first(count), owner)));
      bytes = bytes.subspan(count);
    }
    return arrow::Status::OK();
  }

  arrow::Status Publish() override {
    if (!begun_) return PutWhole();
    ARROW_RETURN_NOT_OK(SendPart());
    WaitForParts();
    ARROW_RETURN_NOT_OK(PartFailure());
    ARROW_RETURN_NOT_OK(Complete());
    AbortUnanswered();
    return arrow::Status::OK();
  }

  void Discard() override {
    buffer_.Clear();
    if (begun_) AbortParts();
    AbortUnanswered();
  }

  void AbortParts() {
    // A part that is still on its way would outlive the abort.
    stop_.request_stop();
    WaitForParts();
    const arrow::Status status =
        Retry(Briefly(uploader_->retry_), url(), [&] { return upload_->Abort(); });
    if (!status.ok()) {
      Log(LogLevel::kWarning,
          "could not abort an upload, so the store keeps its parts: " + status.message());
    }
  }

  void AbortUnanswered() {
    const arrow::Status status =
        Retry(Briefly(uploader_->retry_), url(), [&] { return upload_->AbortUnanswered(); });
    if (!status.ok())
      Log(LogLevel::kWarning,
          "could not abort an empty upload that may be open: " + status.message());
  }

  arrow::Status PutWhole() {
    // Bytes that are in memory already cost nothing more, so they need not wait.
    const Slot slot = buffer_.on_disk() ? uploader_->WaitForSlot() : nullptr;
    ARROW_ASSIGN_OR_RAISE(const Body body, buffer_.Take());
    bool unclear = false;
    const arrow::Status status = Try([&] { return upload_->Put(body); }, unclear);
    return unclear && KindOf(status) == ErrorKind::kAlreadyExists ? Settle(status) : status;
  }

  /// Sends the full buffer as a part that is not the last.
  arrow::Status MakeRoom() {
    const UploadLimits& limits = uploader_->limits_;
    if (std::ssize(parts_) + 1 >= limits.max_parts) {
      return arrow::Status::CapacityError(
          url(), ": an object holds at most ", limits.max_parts, " parts of ", part_bytes_,
          " bytes; raise --part-size in `sakia put`, or write several smaller objects");
    }
    if (!begun_) {
      ARROW_RETURN_NOT_OK(Retry(uploader_->retry_, url(), [&] { return upload_->Begin(); }));
      begun_ = true;
    }
    return SendPart();
  }

  arrow::Status SendPart() {
    Slot slot = uploader_->WaitForSlot();
    ARROW_RETURN_NOT_OK(PartFailure());
    ARROW_ASSIGN_OR_RAISE(Body body, buffer_.Take());
    const int number = static_cast<int>(parts_.size()) + 1;
    parts_.push_back(uploader_->workers_.Submit(
        [this, number, body = std::move(body), slot = std::move(slot)]() mutable {
          // The future keeps what the task captured, so the task lets go of both itself.
          const Slot held = std::move(slot);
          PutPart(number, std::exchange(body, {}));
        }));
    return arrow::Status::OK();
  }

  /// Runs on a worker.
  void PutPart(int number, const Body& body) {
    const arrow::Status status = Retry(
        uploader_->retry_, url(), [&] { return upload_->PutPart(number, body); },
        stop_.get_token());
    if (!status.ok()) Fail(status);
  }

  /// Keeps the first failure of a part, and stops the retries of the others.
  void Fail(const arrow::Status& status) {
    std::scoped_lock lock(mutex_);
    part_failure_ &= status;
    stop_.request_stop();
  }

  arrow::Status PartFailure() {
    if (!stop_.stop_requested()) return arrow::Status::OK();
    std::scoped_lock lock(mutex_);
    return part_failure_;
  }

  /// An exception in a worker, such as `bad_alloc`, fails its part.
  void WaitForParts() {
    for (std::future<void>& part : parts_) {
      try {
        if (part.valid()) part.get();
      } catch (const std::exception& exception) {
        Fail(arrow::Status::UnknownError(url(), ": ", exception.what()));
      }
    }
  }

  arrow::Status Complete() {
    bool unclear = false;
    const arrow::Status status = Try([&] { return upload_->Complete(); }, unclear);
    return unclear && !status.ok() ? Settle(status) : status;
  }

  /// Sets `unclear` if an attempt may have worked although it seemed to fail.
  arrow::Status Try(const std::function<arrow::Status()>& call, bool& unclear) {
    return Retry(uploader_->retry_, url(), [&] {
      arrow::Status attempt = call();
      unclear = unclear || KindOf(attempt) == ErrorKind::kTemporary;
      return attempt;
    });
  }

  /// After a lost reply, a repeat finds the upload gone, or its own object in the way.
  arrow::Status Settle(const arrow::Status& status) {
    bool published = false;
    const arrow::Status look = Retry(Briefly(uploader_->retry_), url(),
                                     [&] { return upload_->IsPublished().Value(&published); });
    if (look.ok() && published) return arrow::Status::OK();
    // The passing fault took the upload with it, as S3's 409 does, so a new one may work.
    const bool lost = KindOf(status) == ErrorKind::kNotFound;
    if (look.ok()) return lost ? MakeError(ErrorKind::kTemporary, status.message()) : status;
    return Error(ErrorKind::kTemporary, status.message(),
                 "; the outcome is unknown, and the whole object may be there, because a look at "
                 "it failed too: ",
                 look.message());
  }

  const std::shared_ptr<Uploader> uploader_;
  const std::unique_ptr<Upload> upload_;
  const int64_t part_bytes_;
  PartBuffer buffer_{uploader_->free_waiting_bytes_};
  bool begun_ = false;
  std::vector<std::future<void>> parts_;
  std::stop_source stop_;
  std::mutex mutex_;  ///< Guards `part_failure_`.
  arrow::Status part_failure_;
};

std::shared_ptr<ObjectWriter> Uploader::NewWriter(std::string url, std::unique_ptr<Upload> upload,
                                                  int64_t expected_bytes) {
  return std::make_shared<Writer>(shared_from_this(), std::move(url), std::move(upload),
                                  PartBytesFor(expected_bytes, limits_));
}

Uploader::Slot Uploader::WaitForSlot() {
  std::unique_lock lock(mutex_);
  slot_returned_.wait(lock, [this] { return slots_taken_ < limits_.parts_in_flight; });
  ++slots_taken_;
  return Slot(this);
}

void Uploader::ReturnSlot::operator()(Uploader* uploader) const {
  std::scoped_lock lock(uploader->mutex_);
  --uploader->slots_taken_;
  uploader->slot_returned_.notify_one();
}

}  // namespace sakia
