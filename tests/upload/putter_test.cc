// The writer as a library. The end-to-end tests of `sakia put` cover its rules.
#include <arrow/buffer.h>
#include <arrow/io/memory.h>

#include "sakia/put.h"
#include "support/objects.h"
#include "support/status.h"
#include "support/temp_folder.h"

namespace sakia::test {
namespace {

class Putters : public testing::Test {
 protected:
  Putter To(const std::string& key) const {
    return Putter::Make({.root = folder.path(), .key = key}).ValueOrDie();
  }

  std::string Stored(const std::string& key) const {
    return TextAt(*OpenStore(folder.path().native(), {}).ValueOrDie(), key);
  }

  TempFolder folder;
};

TEST_F(Putters, StoresAText) {
  ASSERT_OK_AND_ASSIGN(const Placement placement, To("daily/").Put({"a.csv", "Köln"}));
  EXPECT_EQ(placement.key, "daily/a.csv");
  EXPECT_EQ(placement.content_type, "text/csv");
  EXPECT_EQ(Stored("daily/a.csv"), "Köln");
}

TEST_F(Putters, StoresAStreamFromItsPositionAndLeavesItOpen) {
  arrow::io::BufferReader stream(arrow::Buffer::FromString("header;body"));
  ASSERT_OK(stream.Seek(7));
  ASSERT_OK(To("k").Put(stream, "ignored"));
  EXPECT_EQ(Stored("k"), "body");
  EXPECT_FALSE(stream.closed());
  ASSERT_OK(stream.Seek(0));
  ASSERT_OK(To("").Put(stream, "named"));
  EXPECT_EQ(Stored("named"), "header;body");
}

TEST_F(Putters, AStreamThatFailsLeavesTheOldObject) {
  ASSERT_OK(To("k").Put({.value = "old"}));
  arrow::io::BufferReader stream(arrow::Buffer::FromString("new"));
  ASSERT_OK(stream.Close());
  EXPECT_FALSE(To("k").Put(stream).ok());
  EXPECT_EQ(Stored("k"), "old");
}

TEST_F(Putters, ReadsAConfiguration) {
  PutOptions options;
  ASSERT_OK(options.ReadConfig(
      R"({"Authentication": 1, "Region": "eu-central-1", "BucketName": "exports", "Key": "d/"})"));
  EXPECT_EQ(options.root, "s3://exports");
  EXPECT_EQ(options.key, "d/");
  EXPECT_EQ(options.store.s3.region, "eu-central-1");
}

}  // namespace
}  // namespace sakia::test
