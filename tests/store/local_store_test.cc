// Locations, keys, and what a local store leaves on disk.
#include <csignal>
#include <string>

#include <sys/resource.h>

#include "sakia/store.h"
#include "support/objects.h"
#include "support/status.h"
#include "support/temp_folder.h"

namespace sakia::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(CheckKey, RefusesWhatSomeStoreWouldReadAsAnotherKey) {
  for (const char* key : {"", "/", "/a", "a/", "a//b", ".", "a/./b", "a/.."}) {
    EXPECT_FALSE(CheckKey(key).ok()) << key;
  }
  EXPECT_FALSE(CheckKey(std::string("a\0b", 3)).ok());
  EXPECT_FALSE(CheckKey(std::string(1025, 'k')).ok());
  EXPECT_OK(CheckKey(std::string(1024, 'k')));
  EXPECT_OK(CheckKey(".a/.../b.."));
}

TEST(OpenStore, RefusesBadLocationsWithoutRepeatingThem) {
  for (const char* location : {"", "ftp://me:hunter2@host/x", "s3:/bucket", "s3://",
                               "s3://me:hunter2@bucket/x", "file://host/x", "file:/x"}) {
    const arrow::Status status = OpenStore(location, {}).status();
    EXPECT_EQ(KindOf(status), ErrorKind::kConfig) << location;
    EXPECT_THAT(status.message(), testing::Not(testing::HasSubstr("hunter2")));
  }
}

TEST(OpenStore, TakesFileUrlsAndPaths) {
  const auto url = [](const char* location) { return (*OpenStore(location, {}))->Url("k"); };
  EXPECT_EQ(url("file:///data/out"), "/data/out/k");
  EXPECT_EQ(url("FILE://localhost/data/out/"), "/data/out/k");
  EXPECT_EQ(url("out:1"), std::filesystem::current_path() / "out:1/k");
}

class LocalFolder : public testing::Test {
 protected:
  TempFolder folder;
  std::shared_ptr<Store> store = *OpenStore((folder.path() / "root").native(), {});
};

TEST_F(LocalFolder, RefusesAFileAsLocation) {
  EXPECT_THAT(OpenStore(folder.Write("file", ""), {}),
              FailsWith(ErrorKind::kConfig, "is not a folder"));
}

TEST_F(LocalFolder, HoldsAHiddenFileUntilClose) {
  ASSERT_OK_AND_ASSIGN(const auto writer, store->Create("a/b", {}));
  EXPECT_THAT(folder.Entries(), ElementsAre(testing::StartsWith(".sakia-")));
  ASSERT_OK(writer->Close());
  EXPECT_THAT(folder.Entries(), ElementsAre("root", "root/a", "root/a/b"));
}

TEST_F(LocalFolder, AbortLeavesNeitherFileNorFolder) {
  ASSERT_OK_AND_ASSIGN(const auto writer, store->Create("a/b", {}));
  ASSERT_OK(writer->Write(RandomBytes(100'000)));
  ASSERT_OK(writer->Abort());
  EXPECT_THAT(folder.Entries(), IsEmpty());
}

TEST_F(LocalFolder, KeyThatClashesWithAFileOrFolderFailsCleanly) {
  ASSERT_OK(PutText(*store, "a/b", "text"));
  EXPECT_THAT(PutText(*store, "a", "text"), FailsWith(ErrorKind::kOther, store->Url("a")));
  EXPECT_THAT(PutText(*store, "a/b/c", "text"), FailsWith(ErrorKind::kOther, store->Url("a/b/c")));
  EXPECT_THAT(folder.Entries(), ElementsAre("root", "root/a", "root/a/b"));
}

TEST_F(LocalFolder, MakesAFolderAgainAfterItWasRemoved) {
  ASSERT_OK(PutText(*store, "a/1", "text"));
  std::filesystem::remove_all(folder.path() / "root");
  EXPECT_OK(PutText(*store, "a/2", "text"));
}

TEST_F(LocalFolder, FailedWriteDiscardsAndFailsClose) {
  ASSERT_OK_AND_ASSIGN(const auto writer, store->Create("a", {}));
  rlimit original{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &original), 0);
  const rlimit small{.rlim_cur = 1000, .rlim_max = original.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  const arrow::Status status = writer->Write(RandomBytes(100'000));
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &original), 0);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(status, FailsWith(ErrorKind::kOther, "File too large"));
  EXPECT_EQ(writer->Close(), status);
  EXPECT_THAT(folder.Entries(), IsEmpty());
}

}  // namespace
}  // namespace sakia::test
