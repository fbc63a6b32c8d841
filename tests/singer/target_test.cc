// The library as the author of a target uses it.
#include "sakia/target.h"

#include <functional>
#include <latch>
#include <thread>

#include <arrow/util/io_util.h>

#include "support/environment.h"
#include "support/status.h"
#include "support/temp_folder.h"

namespace sakia {
namespace {

using test::FailsWith;
using testing::ElementsAre;
using Events = std::vector<std::string>;

std::string Schema(const std::string& stream = "s", const std::string& properties = "") {
  return R"({"type":"SCHEMA","stream":")" + stream +
         R"(","key_properties":["id"],"schema":{"properties":{"id":{"type":"integer"})" +
         properties + "}}}\n";
}

std::string Record(const std::string& members, const std::string& stream = "s") {
  return R"({"type":"RECORD","stream":")" + stream + R"(","record":{)" + members + "}}\n";
}

/// Writes down what its sinks are asked to do.
class Spy final : public Target {
 public:
  explicit Spy(const std::string& json = "{}", TargetOptions options = {})
      : Target(Config::Load({.json = json}, "").ValueOrDie(), std::move(options)) {}

  void Note(std::string event) {
    std::scoped_lock lock(mutex_);
    events_.push_back(std::move(event));
  }
  Events events() {
    std::scoped_lock lock(mutex_);
    return events_;
  }

  void Send(const std::string& messages) const {
    ASSERT_OK(arrow::internal::FileWrite(
        input_.wfd.fd(), reinterpret_cast<const uint8_t*>(messages.data()), std::ssize(messages)));
  }
  arrow::Status ListenToPipe() { return Listen(input_.rfd.fd(), states_.wfd.fd()).status(); }
  void EndInput() { ASSERT_OK(input_.wfd.Close()); }
  arrow::Status RunOn(const std::string& messages) {
    Send(messages);
    EndInput();
    return ListenToPipe();
  }
  /// Waits for the next one.
  std::string ReadState() const {
    std::string line;
    for (char letter = 0; read(states_.rfd.fd(), &letter, 1) == 1 && letter != '\n';)
      line += letter;
    return line;
  }

  StreamOptions OptionsFor(const std::string& stream) const override {
    StreamOptions options = Target::OptionsFor(stream);
    if (adjust) adjust(options);
    return options;
  }
  arrow::Result<std::unique_ptr<Sink>> CreateSink(Stream stream) override;

  SinkOptions sink_options;
  std::function<void(StreamOptions&)> adjust;
  std::function<void(const Stream&)> on_finish_batch;

 private:
  arrow::internal::Pipe input_ = arrow::internal::CreatePipe().ValueOrDie();
  arrow::internal::Pipe states_ = arrow::internal::CreatePipe().ValueOrDie();
  std::mutex mutex_;
  Events events_;
};

class SpySink final : public BatchSink {
 public:
  SpySink(Stream stream, Spy& spy) : BatchSink(std::move(stream), spy.sink_options), spy_(spy) {}

  arrow::Status FinishBatch(Context& context) override {
    EXPECT_EQ(context.batch_id.size(), 36);
    if (spy_.on_finish_batch) spy_.on_finish_batch(stream());
    std::string event = "batch";
    for (const std::string& record : context.records) event += ' ' + record;
    return Note(event);
  }
  arrow::Status ProcessBatchFiles(const BatchFiles& files) override {
    return Note("files " + files.urls.at(0));
  }
  arrow::Status ActivateVersion(int64_t version) override {
    return Note("version " + std::to_string(version));
  }
  arrow::Status CleanUp() override { return Note("clean up"); }

 private:
  arrow::Status Note(const std::string& event) {
    spy_.Note(stream().name + stream().route + ": " + event);
    return arrow::Status::OK();
  }

  Spy& spy_;
};

class SpyRecordSink final : public RecordSink {
 public:
  SpyRecordSink(Stream stream, Spy& spy) : RecordSink(std::move(stream)), spy_(spy) {}

  arrow::Status ProcessRecord(const Value& record) override {
    spy_.Note("record " + record["id"].Text());
    return arrow::Status::OK();
  }

 private:
  Spy& spy_;
};

arrow::Result<std::unique_ptr<Sink>> Spy::CreateSink(Stream stream) {
  if (stream.name == "none") return nullptr;
  if (stream.name == "live") return std::make_unique<SpyRecordSink>(std::move(stream), *this);
  return std::make_unique<SpySink>(std::move(stream), *this);
}

TEST(Target, RetiredSinkIsDrainedAndCleanedUpBeforeTheNextGetsABatch) {
  Spy spy;
  ASSERT_OK(spy.RunOn(Schema() + Record(R"("id":1)") + Schema() + Record(R"("id":2)") +
                      Schema("s", R"(,"n":{})") + Record(R"("id":3)")));
  EXPECT_THAT(spy.events(), ElementsAre(R"(s: batch {"id":1} {"id":2})", "s: clean up",
                                        R"(s: batch {"id":3})", "s: clean up"));
}

TEST(Target, RouterGivesEachRouteASink) {
  Spy spy;
  spy.adjust = [](StreamOptions& options) {
    options.router = [](const Value& record) { return record["to"].Text(); };
  };
  ASSERT_OK(spy.RunOn(Schema("s", R"(,"to":{})") + Record(R"("id":1,"to":"A")") +
                      Record(R"("id":2)") + Record(R"("id":3,"to":"A")")));
  EXPECT_THAT(spy.events(),
              testing::UnorderedElementsAre(R"(sA: batch {"id":1,"to":"A"} {"id":3,"to":"A"})",
                                            R"(s: batch {"id":2})", "s: clean up", "sA: clean up"));
}

TEST(Target, PreprocessorRunsAfterValidationAndBeforeTheKeyCheck) {
  Spy spy;
  spy.sink_options.preprocessor = [](RecordEditor& editor) {
    editor.SetText("id", "not \"an\" integer");
    const std::string old = editor.record()["old"].Json();
    editor.Remove("old");
    return editor.SetJson("new", old);
  };
  ASSERT_OK(spy.RunOn(Schema() + Record(R"("a":1,"old":[1.10],"b":2)")));
  EXPECT_EQ(spy.events().at(0), R"(s: batch {"a":1,"b":2,"id":"not \"an\" integer","new":[1.10]})");
}

TEST(Target, VersionsReachEveryOutputAndFilesReachASinkThatTakesThem) {
  const std::string version = R"({"type":"ACTIVATE_VERSION","stream":"s","version":7})"
                              "\n";
  const std::string files =
      R"({"type":"BATCH","stream":"s","encoding":{"format":"jsonl"},"manifest":["gone"]})"
      "\n";
  Spy plain;
  plain.sink_options.takes_batch_files = true;
  ASSERT_OK(plain.RunOn(Schema() + Record(R"("id":1)") + files + version));
  EXPECT_THAT(plain.events(),
              ElementsAre(R"(s: batch {"id":1})", "s: files gone", "s: version 7", "s: clean up"));

  Spy mapped(R"({"stream_maps":{"t":{"__source__":"s"}}})");
  mapped.sink_options.takes_batch_files = true;
  EXPECT_THAT(mapped.RunOn(Schema() + version + files), FailsWith(ErrorKind::kNotFound, "gone"));
  EXPECT_THAT(mapped.events(), testing::UnorderedElementsAre("s: version 7", "t: version 7"));
}

TEST(Target, RecordSinkAndDrainsWorkWhileTheInputIsOpen) {
  Spy spy;
  EXPECT_FALSE(spy.SinkExists("s"));
  std::jthread listener([&] { EXPECT_OK(spy.ListenToPipe()); });
  spy.Send(Schema("live") + Record(R"("id":0)", "live") +
           R"({"type":"STATE","value":1})"
           "\n" +
           Schema() + Record(R"("id":1)") + Schema("t") + Record(R"("id":2)", "t"));
  EXPECT_EQ(spy.ReadState(), "1");
  EXPECT_THAT(spy.events(), ElementsAre("record 0"));

  EXPECT_OK(spy.DrainOne("t").get());
  EXPECT_THAT(spy.events(), ElementsAre("record 0", R"(t: batch {"id":2})"));
  EXPECT_OK(spy.DrainAll().get());
  EXPECT_EQ(spy.events().back(), R"(s: batch {"id":1})");
  EXPECT_EQ(spy.GetSink("s").ValueOrDie()->stream().tally->written(), 1);
  EXPECT_THAT(spy.GetSink("other"), FailsWith(ErrorKind::kRecordBeforeSchema, "other"));
  spy.EndInput();
}

TEST(Target, DrainsAsManySinksAtOnceAsAllowed) {
  Spy spy("{}", {.max_parallelism = 2});
  std::latch two_are_running(2);
  std::atomic<int> running = 0;
  spy.on_finish_batch = [&](const Stream& stream) {
    EXPECT_LE(++running, 2);
    if (stream.name != "c") two_are_running.arrive_and_wait();
    --running;
  };
  std::string messages;
  for (const char* name : {"a", "b", "c"}) messages += Schema(name) + Record(R"("id":1)", name);
  ASSERT_OK(spy.RunOn(messages));
  EXPECT_EQ(spy.events().size(), 6);
}

TEST(Target, EachKindOfFailureCanBeToldApart) {
  const std::string one = Schema() + Record(R"("id":1)");
  EXPECT_THAT(Spy().RunOn(Record("")), FailsWith(ErrorKind::kRecordBeforeSchema, "line 1"));
  EXPECT_THAT(Spy().RunOn(Schema() + Record("")),
              FailsWith(ErrorKind::kMissingKeyProperty, "'id'"));
  EXPECT_THAT(Spy().RunOn(Schema() + Record(R"("id":"x")")),
              FailsWith(ErrorKind::kInvalidRecord, "'id'"));
  EXPECT_THAT(Spy(R"({"stream_maps":{"s":1}})").RunOn(one),
              FailsWith(ErrorKind::kBadStreamMap, "'s'"));
  EXPECT_THAT(Spy(R"({"stream_maps":{"s":{"x":"y"}}})").RunOn(one),
              FailsWith(ErrorKind::kFailedExpression, "'x'"));
  EXPECT_THAT(Spy().RunOn(Schema("none")), FailsWith(ErrorKind::kOther, "no sink"));
}

TEST(Config, ComesFromFilesAnObjectAndTheEnvironmentInThatOrder) {
  const test::TempFolder folder;
  const std::string first = folder.Write("1.json", R"({"a": 1, "b": 1, "c": 1, "d": 1})");
  const std::string second = folder.Write("2.json", R"({"b": 2, "c": 2, "d": 2})");
  test::ScopedEnvironment environment;
  environment.Set("MY_TARGET_D", "4");
  const std::string schema = R"({"properties": {"d": {"type": "integer"}, "e": {"default": 5}}})";
  ASSERT_OK_AND_ASSIGN(const Config config, Config::Load({.files = {first, second},
                                                          .json = R"({"c": 3, "d": 3})",
                                                          .environment_of = "my-target"},
                                                         schema));
  for (int64_t expected = 1; const char* name : {"a", "b", "c", "d", "e"}) {
    EXPECT_EQ(config.Integer(name), expected++);
  }
  EXPECT_THAT(Config::Load({.json = R"({"d": "x"})"}, schema),
              FailsWith(ErrorKind::kConfig, "'d'"));
  EXPECT_OK(Config::Load({.json = R"({"d": "x"})", .validate = false}, schema));
}

}  // namespace
}  // namespace sakia
