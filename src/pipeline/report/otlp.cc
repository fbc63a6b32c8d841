#include "pipeline/report/otlp.h"

#include <chrono>
#include <memory>

#include <curl/curl.h>

#include "base/certificates.h"
#include "pipeline/report/json_line.h"
#include "pipeline/report/summary.h"

namespace sakia::pipeline {
namespace {

constexpr std::string_view kMetricsPath = "/v1/metrics";
constexpr long kTimeoutSeconds = 10;
constexpr int kCumulative = 2;

Json Attributes(std::string_view key, std::string_view value) {
  return Json::array({{{"key", key}, {"value", {{"stringValue", value}}}}});
}

Json Metrics(const std::string& pipeline, const RunSummary& summary) {
  using std::chrono::nanoseconds;
  const nanoseconds end = std::chrono::system_clock::now().time_since_epoch();
  const nanoseconds start = end - std::chrono::duration_cast<nanoseconds>(summary.elapsed);
  const auto points = [&](std::string_view kind, const Json& value) {
    return Json::array({{{"attributes", Attributes("pipeline", pipeline)},
                         {"startTimeUnixNano", std::to_string(start.count())},
                         {"timeUnixNano", std::to_string(end.count())},
                         {kind, value}}});
  };
  const auto counter = [&](std::string_view name, int64_t count) {
    return Json{{"name", name},
                {"sum",
                 {{"aggregationTemporality", kCumulative},
                  {"isMonotonic", true},
                  {"dataPoints", points("asInt", std::to_string(count))}}}};
  };
  const Totals totals(summary);
  return Json::array({counter("pramen.rows_in", totals.rows_in),
                      counter("pramen.rows_out", totals.out.rows),
                      counter("pramen.batches_out", totals.out.batches),
                      counter("pramen.bytes_out", totals.out.bytes),
                      {{"name", "pramen.run_duration"},
                       {"unit", "s"},
                       {"gauge", {{"dataPoints", points("asDouble", summary.elapsed.count())}}}}});
}

size_t Discard(char* /*bytes*/, size_t size, size_t count, void* /*context*/) {
  return size * count;
}

}  // namespace

arrow::Status PushMetrics(std::string endpoint, const std::string& pipeline,
                          const RunSummary& summary) {
  while (endpoint.ends_with('/')) endpoint.pop_back();
  if (!endpoint.ends_with(kMetricsPath)) endpoint += kMetricsPath;
  Json request;
  Json& resource = request["resourceMetrics"][0];
  resource["resource"]["attributes"] = Attributes("service.name", "sakia");
  resource["scopeMetrics"][0]["metrics"] = Metrics(pipeline, summary);
  const std::string body = JsonLine(request);

  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(),
                                                                 curl_easy_cleanup);
  curl_easy_setopt(curl.get(), CURLOPT_URL, endpoint.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl.get(), CURLOPT_CAINFO, SystemCaFile().c_str());
  curl_easy_setopt(curl.get(), CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl.get(), CURLOPT_POSTFIELDS, body.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, Discard);
  curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT, kTimeoutSeconds);
  const CURLcode code = curl_easy_perform(curl.get());
  return code == CURLE_OK ? arrow::Status::OK() : arrow::Status::IOError(curl_easy_strerror(code));
}

}  // namespace sakia::pipeline
