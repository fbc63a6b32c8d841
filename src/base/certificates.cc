#include "base/certificates.h"

#include <array>

#include <arrow/util/io_util.h>
#include <unistd.h>

namespace sakia {

std::string SystemCaFile() {
  constexpr std::array kUsualFiles = {
      "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Arch
      "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Red Hat, Amazon Linux
      "/etc/ssl/ca-bundle.pem",                             // SUSE
      "/etc/ssl/cert.pem"};
  std::string named = arrow::internal::GetEnvVar("SSL_CERT_FILE").ValueOr("");
  if (!named.empty()) return named;
  for (const char* file : kUsualFiles) {
    if (access(file, R_OK) == 0) return file;
  }
  return kUsualFiles.front();
}

}  // namespace sakia
