#include "base/certificates.h"

#include <arrow/util/io_util.h>
#include <unistd.h>

namespace sakia {

std::string SystemCaFile() {
  std::string named = arrow::internal::GetEnvVar("SSL_CERT_FILE").ValueOr("");
  if (!named.empty()) return named;
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt",                 // Debian, Arch
                           "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Red Hat, Amazon
                           "/etc/ssl/ca-bundle.pem",                             // SUSE
                           "/etc/ssl/cert.pem"}) {
    if (access(file, R_OK) == 0) return file;
  }
  return "";
}

}  // namespace sakia
