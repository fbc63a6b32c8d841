#include "sakia/target.h"

#include "sakia/error.h"
#include "singer/run.h"

namespace sakia {

arrow::Result<Target::Ending> Target::Listen(int input_fd, int state_fd) {
  ARROW_ASSIGN_OR_RAISE(Shaping shaping, Shaping::Read(config_));
  Run run(*this, std::move(shaping), state_fd);
  {
    std::scoped_lock lock(mutex_);
    listening_ = true;
  }
  arrow::Result<Ending> ending = run.Listen(input_fd);
  for (DrainRequest& request : TakeDrainRequests(/*still_listening=*/false)) {
    request.done.set_value(ending.status());
  }
  run.LogSummary();
  return ending;
}

std::future<arrow::Status> Target::Drain(std::optional<std::string> stream) {
  DrainRequest request{std::move(stream)};
  std::future<arrow::Status> done = request.done.get_future();
  std::scoped_lock lock(mutex_);
  if (listening_) {
    drain_requests_.push_back(std::move(request));
  } else {
    request.done.set_value(arrow::Status::OK());
  }
  return done;
}

std::vector<Target::DrainRequest> Target::TakeDrainRequests(bool still_listening) {
  std::scoped_lock lock(mutex_);
  listening_ = still_listening;
  return std::exchange(drain_requests_, {});
}

arrow::Result<std::shared_ptr<Sink>> Target::GetSink(const std::string& stream,
                                                     const std::string& route) const {
  std::scoped_lock lock(mutex_);
  const auto found = sinks_.find({stream, route});
  if (auto sink = found == sinks_.end() ? nullptr : found->second.lock()) return sink;
  return Error(ErrorKind::kRecordBeforeSchema, StreamLabel(stream), " has no sink");
}

arrow::Result<std::shared_ptr<Sink>> Target::AddSink(Stream stream) {
  ARROW_ASSIGN_OR_RAISE(std::shared_ptr<Sink> sink, CreateSink(std::move(stream)));
  if (!sink) return arrow::Status::Invalid("the target has no sink for this stream");
  ARROW_RETURN_NOT_OK(sink->Setup());
  std::scoped_lock lock(mutex_);
  sinks_[{sink->stream().name, sink->stream().route}] = sink;
  return sink;
}

StreamOptions Target::OptionsFor(const std::string& /*stream*/) const {
  return {.validate = config_.Boolean("validate_records"),
          .reject_invalid = config_.String("on_invalid_record") == "reject",
          .add_metadata = config_.Boolean("add_record_metadata")};
}

}  // namespace sakia
