// Where this machine keeps the certificate authorities that it trusts.
#pragma once

#include <string>

namespace sakia {

/// The file that SSL_CERT_FILE names, else the Linux distribution's. It may not exist.
/// Every curl client must be given it, since curl knows only where its builder kept them.
std::string SystemCaFile();

}  // namespace sakia
