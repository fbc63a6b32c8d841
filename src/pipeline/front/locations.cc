#include "pipeline/front/locations.h"

#include <algorithm>
#include <format>
#include <set>

#include <arrow/util/string.h>

#include "store/location.h"

namespace sakia::pipeline {
namespace {

using arrow::internal::AsciiToLower;

constexpr std::string_view kSchemeEnd = "://";

/// A list of `residency`. An empty one allows everything.
using Allowed = std::set<std::string>;

Allowed ReadAllowed(const Field& list, bool any_case = false) {
  Allowed allowed;
  for (const Field& item : list.Items()) {
    allowed.insert(any_case ? AsciiToLower(item.Text()) : item.Text());
  }
  return allowed;
}

bool Allows(const Allowed& allowed, const std::string& value) {
  return allowed.empty() || allowed.contains(value);
}

void CheckRegion(const Field& region, const Allowed& locations) {
  if (!Allows(locations, region.Text())) {
    region.Breaks("must be one of spec.runtime.residency.allowedLocations");
  }
}

void CheckModel(const Field& model, const Allowed& locations) {
  model.Only({"provider", "model", "region", "endpoint", "batch"});
  model["provider"].Required().Word();
  model["model"].Required().Word();
  model["endpoint"].Text();
  if (model["region"].present()) CheckRegion(model["region"], locations);
  const Field batch = model["batch"];
  if (!batch.present()) return;
  batch.Only({"roleArn", "s3"});
  batch["roleArn"].Required().Word();
  if (!batch["s3"].Required().Text().starts_with("s3://")) {
    batch["s3"].Breaks("must start with s3://");
  }
}

}  // namespace

std::string SchemeOf(std::string_view url) {
  const size_t end = url.find(kSchemeEnd);
  return end == std::string_view::npos ? "" : AsciiToLower(url.substr(0, end));
}

std::string ReadStoreUrl(const Field& place, const Field& residency) {
  const Field field = place["url"];
  std::string url = field.Required().Word();
  place["location"].Word();
  const std::string scheme = SchemeOf(url);
  if (scheme.empty() || scheme == "file") return url;

  const std::string rest = url.substr(scheme.size() + kSchemeEnd.size());
  const std::string host = AsciiToLower(rest.substr(0, rest.find('/')));
  const bool is_azure = scheme == "https" && std::ranges::any_of(kAzureDomains, [&](auto suffix) {
                          return host.ends_with(suffix);
                        });
  if (scheme != "s3" && scheme != "gs" && !is_azure &&
      std::ranges::count(kAzureSchemes, scheme) == 0) {
    field.Breaks("must be a path, or a file://, s3://, gs://, az:// or other Azure URL");
  } else if (host.contains(':') || rest.contains("?sig=") || rest.contains("&sig=")) {
    field.Breaks("must hold no password, port or signature; those come from the environment");
  } else if (!Allows(ReadAllowed(residency["allowedSchemes"], true), scheme)) {
    field.Breaks(std::format("`{}` is not one of spec.runtime.residency.allowedSchemes", scheme));
  }
  CheckRegion(place["location"], ReadAllowed(residency["allowedLocations"]));
  return url;
}

void CheckResidency(const Field& residency, const Field& models) {
  const Allowed locations = ReadAllowed(residency["allowedLocations"]);
  for (const Field& model : models.Members()) CheckModel(model, locations);
  if (!residency.present()) return;
  residency.Only({"allowedLocations", "allowedSchemes"});
  for (const Field& list :
       {residency["allowedLocations"].Required(), residency["allowedSchemes"]}) {
    if (list.present() && list.Words().empty()) list.Breaks("must not be empty");
  }
}

std::string Redact(std::string_view url) {
  const size_t scheme_end = url.find(kSchemeEnd);
  const size_t start = scheme_end == std::string_view::npos ? 0 : scheme_end + kSchemeEnd.size();
  const size_t query = std::min(url.find('?'), url.size());
  const size_t at = url.rfind('@');
  if (at == std::string_view::npos) return std::string(url.substr(0, query));
  // After a `?`, there is no telling which of the two is part of a password.
  return std::format("{}***{}", url.substr(0, start), at < query ? url.substr(at, query - at) : "");
}

}  // namespace sakia::pipeline
