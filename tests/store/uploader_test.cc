// Parts, limits and failure paths, against a store in memory that fails on demand.
#include "store/uploader.h"

#include <chrono>
#include <deque>
#include <map>
#include <optional>
#include <thread>

#include <arrow/memory_pool.h>

#include "support/environment.h"
#include "support/objects.h"
#include "support/status.h"
#include "support/temp_folder.h"

namespace sakia::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::Not;

// NOLINTBEGIN(bugprone-throwing-static-initialization): it would only fail the tests.
const arrow::Status kBusy = Error(ErrorKind::kTemporary, "busy");
const arrow::Status kDenied = arrow::Status::IOError("denied");
// NOLINTEND(bugprone-throwing-static-initialization)

struct FakeStore {
  /// Logs a call, and returns the next fault that is set for it.
  arrow::Status Enter(const std::string& call) {
    std::scoped_lock lock(mutex);
    calls.push_back(call);
    if (faults[call].empty()) return arrow::Status::OK();
    arrow::Status fault = faults[call].front();
    faults[call].pop_front();
    return fault;
  }

  std::mutex mutex;
  std::map<std::string, std::deque<arrow::Status>> faults;
  std::chrono::milliseconds part_time{0};
  bool lose_complete_reply = false;

  std::vector<std::string> calls;
  std::vector<std::string> objects;
  const uint8_t* put_address = nullptr;
  int in_flight = 0;
  int most_in_flight = 0;
};

std::string TextOf(const Body& body) {
  std::string text;
  for (const Bytes piece : body.pieces()) text.append(piece.begin(), piece.end());
  return text;
}

class FakeUpload final : public Upload {
 public:
  explicit FakeUpload(FakeStore& store) : store_(store) {}

  arrow::Status Put(const Body& body) override {
    ARROW_RETURN_NOT_OK(store_.Enter("put"));
    store_.put_address = body.pieces().front().data();
    store_.objects.push_back(TextOf(body));
    return arrow::Status::OK();
  }

  arrow::Status Begin() override { return store_.Enter("begin"); }

  arrow::Status PutPart(int number, const Body& body) override {
    ARROW_RETURN_NOT_OK(store_.Enter("part " + std::to_string(number)));
    std::unique_lock lock(store_.mutex);
    store_.most_in_flight = std::max(store_.most_in_flight, ++store_.in_flight);
    lock.unlock();
    std::this_thread::sleep_for(store_.part_time);
    lock.lock();
    --store_.in_flight;
    parts_[number] = TextOf(body);
    store_.calls.push_back("stored " + std::to_string(body.size()));
    return arrow::Status::OK();
  }

  arrow::Status Complete() override {
    ARROW_RETURN_NOT_OK(store_.Enter("complete"));
    if (std::exchange(published_, true)) return Error(ErrorKind::kNotFound, "no such upload");
    std::string& object = store_.objects.emplace_back();
    for (const auto& [number, text] : parts_) object += text;
    return store_.lose_complete_reply ? kBusy : arrow::Status::OK();
  }

  arrow::Result<bool> IsPublished() override {
    ARROW_RETURN_NOT_OK(store_.Enter("look"));
    return published_;
  }

  arrow::Status Abort() override { return store_.Enter("abort"); }

 private:
  FakeStore& store_;
  std::map<int, std::string> parts_;
  bool published_ = false;
};

class Uploads : public testing::Test {
 protected:
  /// The first call fixes `limits` and `retry`.
  std::shared_ptr<ObjectWriter> NewWriter() {
    if (!uploader) uploader = std::make_shared<Uploader>(limits, retry);
    return uploader->NewWriter("fake://k", std::make_unique<FakeUpload>(store));
  }

  arrow::Status Send(const std::string& text) {
    const auto writer = NewWriter();
    ARROW_RETURN_NOT_OK(writer->Write(text));
    return writer->Close();
  }

  void ExpectAborted() {
    EXPECT_EQ(store.calls.back(), "abort");
    EXPECT_THAT(store.objects, testing::IsEmpty());
  }

  FakeStore store;
  UploadLimits limits{.part_bytes = 4, .parts_in_flight = 3};
  RetryPolicy retry{.max_attempts = 2, .first_pause = 1ms};
  std::shared_ptr<Uploader> uploader;
};

TEST_F(Uploads, OnePartOrLessIsOneRequest) {
  ASSERT_OK(Send("abcd"));
  EXPECT_THAT(store.calls, ElementsAre("put"));
}

TEST_F(Uploads, PartsAreOfOneSizeAndNeverEmpty) {
  limits.parts_in_flight = 1;
  ASSERT_OK(Send("abcdefgh"));
  EXPECT_THAT(store.calls,
              ElementsAre("begin", "part 1", "stored 4", "part 2", "stored 4", "complete"));
  EXPECT_THAT(store.objects, ElementsAre("abcdefgh"));
}

TEST_F(Uploads, LargeBufferIsNotCopied) {
  limits = {};
  const auto buffer = arrow::Buffer::FromString(RandomBytes(1 << 20));
  const auto writer = NewWriter();
  ASSERT_OK(writer->Write(buffer));
  ASSERT_OK(writer->Close());
  EXPECT_EQ(store.put_address, buffer->data());
}

TEST_F(Uploads, SmallObjectTakesLittleMemory) {
  limits = {};
  const auto writer = NewWriter();
  ASSERT_OK(writer->Write("text"));
  EXPECT_LE(arrow::default_memory_pool()->bytes_allocated(), 4096);
}

TEST_F(Uploads, WritersShareTheLimitOnPartsInFlight) {
  store.part_time = 30ms;
  const std::string text = RandomBytes(41);
  const std::vector writers = {NewWriter(), NewWriter()};
  for (const auto& writer : writers) ASSERT_OK(writer->Write(text));
  for (const auto& writer : writers) ASSERT_OK(writer->Close());
  EXPECT_EQ(store.most_in_flight, 3);
  EXPECT_THAT(store.objects, ElementsAre(text, text));
}

TEST_F(Uploads, ManyOpenWritersWaitOnDisk) {
  const TempFolder scratch;
  ScopedEnvironment environment;
  environment.Set("TMPDIR", scratch.path());
  limits = {.part_bytes = 1 << 20, .parts_in_flight = 1, .max_waiting_bytes = 1 << 20};
  std::vector<std::shared_ptr<ObjectWriter>> writers;
  std::vector<std::string> texts;
  for (int i = 0; i < 20; ++i) {
    writers.push_back(NewWriter());
    texts.push_back(RandomBytes(i % 2 == 0 ? 900'000 : 1'900'000, i));
    for (size_t at = 0; at < texts[i].size(); at += 10'000) {
      ASSERT_OK(writers[i]->Write(texts[i].substr(at, 10'000)));
    }
  }
  EXPECT_LT(arrow::default_memory_pool()->bytes_allocated(), 5 << 20);
  EXPECT_THAT(scratch.Entries(), testing::IsEmpty());
  for (const auto& writer : writers) ASSERT_OK(writer->Close());
  EXPECT_TRUE(store.objects == texts);
  EXPECT_EQ(arrow::default_memory_pool()->bytes_allocated(), 0);
}

TEST_F(Uploads, EveryCallIsRetried) {
  for (const char* call : {"put", "begin", "part 2", "complete"}) store.faults[call] = {kBusy};
  ASSERT_OK(Send("ab"));
  ASSERT_OK(Send("abcdefghi"));
  EXPECT_THAT(store.objects, ElementsAre("ab", "abcdefghi"));
}

TEST_F(Uploads, RefusedBeginLeavesNothingToAbort) {
  store.faults["begin"] = {kDenied};
  EXPECT_THAT(Send("abcdefghi"), FailsWith(ErrorKind::kOther, "fake://k: denied"));
  EXPECT_THAT(store.calls, ElementsAre("begin"));
}

TEST_F(Uploads, RefusedPartAbortsAfterThePartsInFlight) {
  store.part_time = 30ms;
  store.faults["part 3"] = {kDenied};
  EXPECT_THAT(Send(RandomBytes(400)), FailsWith(ErrorKind::kOther, "fake://k: denied"));
  EXPECT_EQ(store.in_flight, 0);
  EXPECT_THAT(store.calls, Not(Contains("part 100")));
  ExpectAborted();
}

TEST_F(Uploads, LastPartThatKeepsFailingAborts) {
  store.faults["part 2"] = {kBusy, kBusy};
  EXPECT_THAT(Send("abcde"), FailsWith(ErrorKind::kTemporary, "gave up on fake://k after 2"));
  ExpectAborted();
}

TEST_F(Uploads, RefusedCompleteAborts) {
  store.faults["complete"] = {kDenied};
  EXPECT_THAT(Send("abcde"), FailsWith(ErrorKind::kOther, "denied"));
  EXPECT_THAT(store.calls, Not(Contains("look")));
  ExpectAborted();
}

TEST_F(Uploads, FailedAbortKeepsTheFirstError) {
  store.faults["part 1"] = {kDenied};
  store.faults["abort"] = {kBusy, kBusy};
  EXPECT_THAT(Send("abcde"), FailsWith(ErrorKind::kOther, "denied"));
}

TEST_F(Uploads, DestructorAbortsWithoutWaitingOutRetries) {
  retry = {.first_pause = 1h, .patience = 2h};
  store.faults["part 1"] = {kBusy};
  ASSERT_OK(NewWriter()->Write("abcde"));
  ExpectAborted();
}

TEST_F(Uploads, TooManyPartsFailAtOnce) {
  limits.max_parts = 2;
  EXPECT_THAT(NewWriter()->Write("abcdefghi"), FailsWith(ErrorKind::kOther, "at most 2 parts"));
  ExpectAborted();
  EXPECT_OK(Send("abcdefgh"));
}

TEST_F(Uploads, TenThousandPartsAreTheLimitOfAStreamOfUnknownSize) {
  limits.part_bytes = 1;
  EXPECT_THAT(Send(std::string(10'001, '\0')), FailsWith(ErrorKind::kOther, "--part-size"));
  ExpectAborted();
  EXPECT_OK(Send(std::string(10'000, '\0')));
}

TEST_F(Uploads, PartsGrowToFitAKnownSize) {
  limits.max_parts = 2;
  const std::string text((1 << 20) + 1, 'x');
  const auto writer =
      std::make_shared<Uploader>(limits, retry)
          ->NewWriter("fake://k", std::make_unique<FakeUpload>(store), std::ssize(text));
  ASSERT_OK(writer->Write(text));
  ASSERT_OK(writer->Close());
  EXPECT_THAT(store.calls, testing::IsSupersetOf({"stored 1048576", "stored 1"}));
}

TEST_F(Uploads, LookSettlesALostReply) {
  store.lose_complete_reply = true;
  EXPECT_OK(Send("abcde"));
  EXPECT_EQ(store.calls.back(), "look");
}

TEST_F(Uploads, LookThatFindsNothingFails) {
  store.faults["complete"] = {kBusy, kBusy};
  EXPECT_THAT(Send("abcde"), FailsWith(ErrorKind::kTemporary, "gave up"));
  ExpectAborted();
}

TEST_F(Uploads, LostReplyWithoutALookIsAnUnknownOutcome) {
  store.lose_complete_reply = true;
  store.faults["look"] = {kDenied};
  EXPECT_THAT(Send("abcde"), FailsWith(ErrorKind::kTemporary, "outcome is unknown"));
}

}  // namespace
}  // namespace sakia::test
