// What every store promises, run on a local folder, MinIO and Azurite.
#include <future>
#include <string>
#include <thread>
#include <vector>

#include "sakia/store.h"
#include "support/environment.h"
#include "support/objects.h"
#include "support/status.h"
#include "support/temp_folder.h"

namespace sakia::test {
namespace {

constexpr size_t kPartBytes = 16 << 20;

class StoreTest : public testing::Test {
 protected:
  /// A missing variable fails the test: a skipped one would hide that S3 went untested.
  void UseS3() {
    using arrow::internal::GetEnvVar;
    ASSERT_OK_AND_ASSIGN(options.s3.endpoint, GetEnvVar("SAKIA_TEST_S3_ENDPOINT"));
    ASSERT_OK_AND_ASSIGN(options.s3.access_key_id, GetEnvVar("AWS_ACCESS_KEY_ID"));
    ASSERT_OK_AND_ASSIGN(options.s3.secret_access_key, GetEnvVar("AWS_SECRET_ACCESS_KEY"));
    ASSERT_OK_AND_ASSIGN(const std::string bucket, GetEnvVar("SAKIA_TEST_S3_BUCKET"));
    location = "s3://" + bucket + "/" + NewUuid();
    environment.IsolateFromAws();
  }

  void UseAzure() {
    ASSERT_OK_AND_ASSIGN(options.azure.connection_string,
                         arrow::internal::GetEnvVar("AZURE_STORAGE_CONNECTION_STRING"));
    options.create_bucket = true;
    location = "az://contract/" + NewUuid();
  }

  ScopedEnvironment environment;
  TempFolder folder;
  std::string location = folder.path() / "root";
  StoreOptions options;
};

class StoreContract : public StoreTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "Azure") {
      ASSERT_NO_FATAL_FAILURE(UseAzure());
    } else if (GetParam() != "Local") {
      ASSERT_NO_FATAL_FAILURE(UseS3());
    }
    if (GetParam() == "S3Crc32c") options.s3.checksum = Checksum::kCrc32c;
    ASSERT_OK_AND_ASSIGN(store, OpenStore(location, options));
  }

  bool IsAbsent(const std::string& key) {
    return KindOf(store->Read(key).status()) == ErrorKind::kNotFound;
  }

  std::shared_ptr<Store> store;
};

INSTANTIATE_TEST_SUITE_P(Stores, StoreContract, testing::Values("Local", "S3", "S3Crc32c", "Azure"),
                         [](const auto& test) { return test.param; });

TEST_P(StoreContract, ReadsBackObjectsOfEverySize) {
  for (const size_t size : {size_t{0}, size_t{1}, size_t{70'000}, kPartBytes, kPartBytes + 1}) {
    const std::string bytes = RandomBytes(size);
    ASSERT_OK(PutText(*store, "sized", bytes));
    EXPECT_TRUE(TextAt(*store, "sized") == bytes) << size;
  }
}

TEST_P(StoreContract, JoinsCopiedAndKeptWritesInOrder) {
  const auto bytes = arrow::Buffer::FromString(RandomBytes(2 * kPartBytes + 12'345));
  ASSERT_OK_AND_ASSIGN(const auto writer, store->Create("mixed", {}));
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the same on every run.
  for (int64_t at = 0; at < bytes->size();) {
    const auto wanted = static_cast<int64_t>(random() % (1U << (random() % 21)));
    const auto piece = arrow::SliceBuffer(bytes, at, std::min(wanted, bytes->size() - at));
    ASSERT_OK(random() % 2 == 0 ? writer->Write(piece) : writer->Write(piece->ToString()));
    at += piece->size();
    ASSERT_EQ(*writer->Tell(), at);
  }
  ASSERT_OK(writer->Close());
  EXPECT_TRUE(TextAt(*store, "mixed") == bytes->ToString());
}

TEST_P(StoreContract, OldObjectStaysUntilClose) {
  ASSERT_OK(PutText(*store, "a/b", "old"));
  ASSERT_OK_AND_ASSIGN(const auto writer, store->Create("a/b", {}));
  ASSERT_OK(writer->Write("new"));
  ASSERT_OK(writer->Flush());
  EXPECT_EQ(TextAt(*store, "a/b"), "old");
  ASSERT_OK(writer->Close());
  EXPECT_EQ(TextAt(*store, "a/b"), "new");
}

TEST_P(StoreContract, AbortDiscardsAndCloseThenFails) {
  for (const size_t size : {size_t{10}, kPartBytes + 1}) {
    ASSERT_OK_AND_ASSIGN(const auto writer, store->Create("aborted", {}));
    ASSERT_OK(writer->Write(std::string(size, 'x')));
    ASSERT_OK(writer->Abort());
    EXPECT_TRUE(writer->closed());
    EXPECT_FALSE(writer->Close().ok());
    EXPECT_TRUE(IsAbsent("aborted"));
  }
}

TEST_P(StoreContract, DestructorDiscards) {
  ASSERT_OK_AND_ASSIGN(auto writer, store->Create("dropped", {}));
  ASSERT_OK(writer->Write("text"));
  writer.reset();
  EXPECT_TRUE(IsAbsent("dropped"));
}

TEST_P(StoreContract, ClosedObjectIsFinal) {
  ASSERT_OK_AND_ASSIGN(const auto writer, store->Create("final", {}));
  ASSERT_OK(writer->Write("text"));
  ASSERT_OK(writer->Close());
  EXPECT_FALSE(writer->Write("more").ok());
  EXPECT_OK(writer->Abort());
  EXPECT_OK(writer->Close());
  EXPECT_EQ(TextAt(*store, "final"), "text");
}

TEST_P(StoreContract, WriterOutlivesItsStore) {
  ASSERT_OK_AND_ASSIGN(const auto writer, store->Create("late", {}));
  ASSERT_OK_AND_ASSIGN(store, OpenStore(location, options));
  ASSERT_OK(writer->Write("text"));
  ASSERT_OK(writer->Close());
  EXPECT_EQ(TextAt(*store, "late"), "text");
}

TEST_P(StoreContract, TakesKeysAsTyped) {
  const std::vector<std::string> keys = {"a b",       "a+b",        "a%20b",
                                         "q?x=1#y",   "é/日本語",   "$&,:;=@!'()*~[]",
                                         "dt=1/.x..", "<Error>\"^", std::string(255, 'n')};
  for (const std::string& key : keys) ASSERT_OK(PutText(*store, key, key));
  for (const std::string& key : keys) EXPECT_EQ(TextAt(*store, key), key);
  EXPECT_EQ(store->Url("a b"), location + "/a b");
}

TEST_P(StoreContract, TakesLocationsAsTypedButForSlashesAtTheEnd) {
  ASSERT_OK_AND_ASSIGN(const auto inner, OpenStore(location + "/a%20b/", options));
  ASSERT_OK(PutText(*inner, "k", "text"));
  EXPECT_EQ(TextAt(*store, "a%20b/k"), "text");
}

TEST_P(StoreContract, RefusesKeysThatLeaveTheLocation) {
  for (const char* key : {"", "/a", "a/", "a//b", "../a"}) {
    EXPECT_FALSE(store->Create(key, {}).ok()) << key;
    EXPECT_FALSE(store->Read(key).ok()) << key;
  }
}

TEST_P(StoreContract, MissingObjectIsNotFound) {
  ASSERT_OK(PutText(*store, "folder/object", "text"));
  for (const char* key : {"nothing", "folder", "folder/object/below"}) {
    EXPECT_THAT(store->Read(key), FailsWith(ErrorKind::kNotFound, store->Url(key)));
  }
}

TEST_P(StoreContract, ReadsAnObjectThatLooksLikeAnError) {
  const std::string text = "<Error><Code>NoSuchKey</Code></Error>";
  ASSERT_OK(PutText(*store, "error.xml", text));
  EXPECT_EQ(TextAt(*store, "error.xml"), text);
}

TEST_P(StoreContract, ManyThreadsWriteIntoTheSameNewFolders) {
  const auto key = [](int i) { return "new/deep/er/" + std::to_string(i); };
  std::vector<std::future<arrow::Status>> writes(16);
  for (int i = 0; i < 16; ++i) {
    writes[i] = std::async(std::launch::async, [&, i] { return PutText(*store, key(i), key(i)); });
  }
  for (int i = 0; i < 16; ++i) {
    EXPECT_OK(writes[i].get());
    EXPECT_EQ(TextAt(*store, key(i)), key(i));
  }
}

TEST_P(StoreContract, RefusedWriteKeepsTheOldBytes) {
  const WriteOptions refuse{.if_exists = IfExists::kRefuse};
  ASSERT_OK(PutText(*store, "k", "old", refuse));
  for (const size_t size : {size_t{3}, kPartBytes + 1}) {
    EXPECT_THAT(PutText(*store, "k", std::string(size, 'x'), refuse),
                FailsWith(ErrorKind::kAlreadyExists, store->Url("k")));
    EXPECT_EQ(TextAt(*store, "k"), "old");
  }
}

TEST_P(StoreContract, ListsByPrefixInKeyOrder) {
  using testing::ElementsAre;
  for (const char* key : {"a0", "a/x/1", "a/y +%2B&é", "a-", "b", "a/x.z"}) {
    ASSERT_OK(PutText(*store, key, key));
  }
  EXPECT_THAT(KeysIn(*store, {}), ElementsAre("a-", "a/x.z", "a/x/1", "a/y +%2B&é", "a0", "b"));
  EXPECT_THAT(KeysIn(*store, {"a/x"}), ElementsAre("a/x.z", "a/x/1"));
  EXPECT_THAT(KeysIn(*store, {"a", false}), ElementsAre("a-", "a/", "a0"));
  EXPECT_THAT(KeysIn(*store, {"a/", false}), ElementsAre("a/x.z", "a/x/", "a/y +%2B&é"));
  EXPECT_THAT(KeysIn(*store, {"nothing/"}), ElementsAre());
  EXPECT_THAT(KeysIn(*store, {"b/"}), ElementsAre());
}

TEST_P(StoreContract, ListingAndStatNameTheSameVersion) {
  ASSERT_OK(PutText(*store, "k", "text"));
  ASSERT_OK_AND_ASSIGN(const auto unfinished, store->Create("later", {}));
  ASSERT_OK_AND_ASSIGN(const ObjectInfo seen, store->Stat("k"));
  EXPECT_LT(std::chrono::abs(std::chrono::system_clock::now() - seen.modified),
            std::chrono::minutes(1));
  EXPECT_THAT(KeysIn(*store, {}), testing::ElementsAre("k"));
  const arrow::Status listing = store->List({}, [&](const ObjectInfo& listed) {
    EXPECT_EQ(listed.size, 4);
    EXPECT_EQ(listed.etag, seen.etag);
    EXPECT_LT(std::chrono::abs(listed.modified - seen.modified), std::chrono::seconds(1));
    return Error(ErrorKind::kConfig, "enough");
  });
  EXPECT_EQ(listing.message(), "enough");
}

TEST_P(StoreContract, ReadsRanges) {
  ASSERT_OK(PutText(*store, "k", "0123456789"));
  ASSERT_OK_AND_ASSIGN(const ObjectInfo object, store->Stat("k"));
  const auto file = OpenObject(store, object);
  EXPECT_EQ((*file->ReadAt(2, 3))->ToString(), "234");
  EXPECT_EQ((*file->ReadAt(8, 100))->ToString(), "89");
  EXPECT_EQ((*file->ReadAt(10, 1))->ToString(), "");
  EXPECT_FALSE(file->ReadAt(11, 1).ok());
  EXPECT_EQ((*file->Read(4))->ToString(), "0123");
  EXPECT_EQ((*file->Read(100))->ToString(), "456789");
}

TEST_P(StoreContract, ChangedObjectIsAnError) {
  ASSERT_OK(PutText(*store, "k", "old"));
  ASSERT_OK_AND_ASSIGN(const ObjectInfo object, store->Stat("k"));
  std::this_thread::sleep_for(std::chrono::milliseconds(20));  // File times move in ticks.
  ASSERT_OK(PutText(*store, "k", "new"));
  EXPECT_THAT(store->Read(object), FailsWith(ErrorKind::kOther, "changed"));
  EXPECT_THAT(store->Read(object, 1, 1), FailsWith(ErrorKind::kOther, store->Url("k")));
}

class S3Server : public StoreTest {
 protected:
  void SetUp() override { UseS3(); }

  arrow::Status Put(size_t size) {
    ARROW_ASSIGN_OR_RAISE(const auto store, OpenStore(location, options));
    return PutText(*store, "k", std::string(size, 'x'));
  }
};

TEST_F(S3Server, NamesAMissingBucket) {
  location = "s3://no-such-bucket/p";
  for (const size_t size : {size_t{1}, kPartBytes, kPartBytes + 1}) {
    EXPECT_THAT(Put(size), FailsWith(ErrorKind::kNotFound, "bucket 'no-such-bucket' does not"));
  }
}

TEST_F(S3Server, SaysThatKeysAreWrong) {
  options.s3.secret_access_key = "wrong-secret";
  EXPECT_THAT(Put(kPartBytes), FailsWith(ErrorKind::kOther, "does not accept these keys"));
  options.s3.access_key_id = "wrong-id";
  EXPECT_THAT(Put(1), FailsWith(ErrorKind::kOther, "does not accept these keys"));
}

}  // namespace
}  // namespace sakia::test
