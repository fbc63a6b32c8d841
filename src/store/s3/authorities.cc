#include "store/s3/authorities.h"

#include <curl/curl.h>
#include <openssl/ssl.h>

#include "base/certificates.h"

namespace sakia::s3 {

void Authorities::UseIn(void* curl) {
  const curl_ssl_ctx_callback share = [](CURL* /*curl*/, void* context, void* self) {
    X509_STORE* store = static_cast<Authorities*>(self)->Load();
    if (!store) return CURLE_SSL_CACERT_BADFILE;
    const bool shared = SSL_CTX_set1_verify_cert_store(static_cast<SSL_CTX*>(context), store) == 1;
    return shared ? CURLE_OK : CURLE_SSL_CACERT_BADFILE;
  };
  curl_easy_setopt(curl, CURLOPT_SSL_CTX_FUNCTION, share);
  curl_easy_setopt(curl, CURLOPT_SSL_CTX_DATA, this);
  curl_easy_setopt(curl, CURLOPT_CAINFO, nullptr);
  curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
}

X509_STORE* Authorities::Load() {
  std::call_once(loaded_, [this] {
    const std::string file = file_.empty() ? SystemCaFile() : file_;
    const std::shared_ptr<X509_STORE> store(X509_STORE_new(), X509_STORE_free);
    if (!store || X509_STORE_load_file(store.get(), file.c_str()) != 1) return;
    // As curl does: an intermediate authority in the file is trusted without its root.
    X509_STORE_set_flags(store.get(), X509_V_FLAG_PARTIAL_CHAIN);
    store_ = store;
  });
  return store_.get();
}

}  // namespace sakia::s3
