// Where this machine keeps the certificate authorities that it trusts.
#pragma once

#include <string>

namespace sakia {

/// The file that SSL_CERT_FILE names, else the Linux distribution's. Empty if there is none, which
/// leaves the choice to curl. Every TLS client needs it: curl knows only where its builder kept
/// them.
std::string SystemCaFile();

}  // namespace sakia
