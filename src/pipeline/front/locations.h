// The rules for where a document may read and write.
#pragma once

#include <string>
#include <string_view>

#include "pipeline/front/field.h"

namespace sakia::pipeline {

/// In lower case; empty for a plain path.
std::string SchemeOf(std::string_view url);

/// The `url` of a source or an object sink, which must be that of a store, hold no secret, and keep
/// to `residency` together with its `location`.
std::string ReadStoreUrl(const Field& place, const Field& residency);

/// Checks `runtime.residency` itself, and `models` against it.
void CheckResidency(const Field& residency, const Field& models);

/// A URL without what may be a secret: the user, the password and the query.
std::string Redact(std::string_view url);

}  // namespace sakia::pipeline
