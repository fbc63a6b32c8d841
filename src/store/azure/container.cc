#include "store/azure/container.h"

#include <format>

#include <azure/core/http/curl_transport.hpp>
#include <azure/identity/default_azure_credential.hpp>
#include <azure/storage/common/storage_exception.hpp>
#include <curl/curl.h>

#include "base/certificates.h"
#include "sakia/error.h"
#include "store/azure/transport.h"
#include "store/environment.h"
#include "store/location.h"
#include "store/store_errors.h"

namespace sakia::azure {
namespace {

using Client = blobs::BlobContainerClient;

template <typename Options>
Options TrustingThisMachine() {
  Azure::Core::Http::CurlTransportOptions curl;
  curl.CAInfo = SystemCaFile();
  Options options;
  options.Transport.Transport = std::make_shared<Azure::Core::Http::CurlTransport>(curl);
  return options;
}

blobs::BlobClientOptions ClientOptions() {
  auto options = TrustingThisMachine<blobs::BlobClientOptions>();
  options.Retry.MaxRetries = 0;
  options.Transport.Transport = WithOwnWrites(options.Transport.Transport);
  // It has all that is used here; emulators and new regions lag behind the SDK's own.
  options.ApiVersion = "2023-11-03";
  return options;
}

/// The SDK may throw.
arrow::Result<Client> SignIn(const Location& place, const AzureOptions& options) {
  const std::string& container = place.bucket;
  const std::string named_account = place.account_host.substr(0, place.account_host.find('.'));
  const std::string connection =
      FirstSet({options.connection_string, GetEnv("AZURE_STORAGE_CONNECTION_STRING")});
  if (!connection.empty()) {
    Client client = Client::CreateFromConnectionString(connection, container, ClientOptions());
    const Azure::Core::Url url(client.GetUrl());
    if (url.GetHost().empty()) {
      return Error(ErrorKind::kConfig,
                   "the Azure connection string has neither AccountName nor BlobEndpoint");
    }
    if (!options.endpoint.empty() &&
        url.GetHost() != Azure::Core::Url(options.endpoint).GetHost()) {
      return Error(ErrorKind::kConfig,
                   "the endpoint and the Azure connection string name different hosts");
    }
    // An emulator has the account in its path.
    if (!named_account.empty() && !url.GetHost().starts_with(named_account + '.') &&
        !url.GetPath().starts_with(named_account + '/')) {
      return Error(ErrorKind::kConfig,
                   "the URL and the Azure connection string name different accounts");
    }
    return client;
  }

  const std::string account = FirstSet(
      {named_account, GetEnv("AZURE_STORAGE_ACCOUNT"), GetEnv("AZURE_STORAGE_ACCOUNT_NAME")});
  if (!IsName(account, "-")) {
    return Error(ErrorKind::kConfig,
                 "az:// needs AZURE_STORAGE_CONNECTION_STRING, or the account's name in "
                 "AZURE_STORAGE_ACCOUNT");
  }
  const std::string host = FirstSet({place.account_host, account + ".blob.core.windows.net"});
  std::string url =
      FirstSet({options.endpoint, GetEnv("AZURE_STORAGE_ENDPOINT"), "https://" + host});
  if (!url.starts_with("https://") && !url.starts_with("http://")) {
    return Error(ErrorKind::kConfig, "the Azure endpoint is not a URL such as https://host");
  }
  url += (url.ends_with('/') ? "" : "/") + container;

  const std::string key =
      FirstSet({GetEnv("AZURE_STORAGE_KEY"), GetEnv("AZURE_STORAGE_ACCOUNT_KEY"),
                GetEnv("AZURE_STORAGE_ACCESS_KEY")});
  if (!key.empty()) {
    Azure::Core::Convert::Base64Decode(key);  // Throws now what the first request would.
    return Client(url, std::make_shared<Azure::Storage::StorageSharedKeyCredential>(account, key),
                  ClientOptions());
  }
  const std::string sas =
      FirstSet({GetEnv("AZURE_STORAGE_SAS_TOKEN"), GetEnv("AZURE_STORAGE_SAS_KEY")});
  if (!sas.empty()) return Client(url + (sas.starts_with('?') ? "" : "?") + sas, ClientOptions());
  const auto identity = std::make_shared<Azure::Identity::DefaultAzureCredential>(
      TrustingThisMachine<Azure::Core::Credentials::TokenCredentialOptions>());
  return Client(url, identity, ClientOptions());
}

arrow::Status StatusOf(const Azure::Core::RequestFailedException& error,
                       const std::string& container) {
  const int status = static_cast<int>(error.StatusCode);
  const std::string& code = error.ErrorCode;
  const std::string cause = QuoteServer(std::format(
      "HTTP {} {}: {}", status, code, error.Message.substr(0, error.Message.find('\n'))));
  if (IsTemporaryHttpStatus(status) || code == "Md5Mismatch")
    return MakeError(ErrorKind::kTemporary, cause);
  if (code == "ContainerNotFound") return WithCause(NoSuchBucket(container), cause);
  if (status == 404) return NoSuchObject();
  if (code == "BlobAlreadyExists" || (status == 412 && !code.starts_with("Lease")))
    return WithCause(ObjectExists(), cause);
  if (code == "BlobArchived") return WithCause(ObjectArchived(), cause);
  if (status == 401 || status == 403) {
    return arrow::Status::IOError("access is denied; check the key, the SAS token or the role (",
                                  cause, ")");
  }
  return arrow::Status::IOError(cause);
}

/// The SDK passes on curl's words, but not its code.
arrow::Status ConnectionError(const std::string& message) {
  for (const CURLcode code : {CURLE_PEER_FAILED_VERIFICATION, CURLE_SSL_CACERT_BADFILE}) {
    if (!message.contains(curl_easy_strerror(code))) continue;
    return arrow::Status::IOError(
        "cannot verify the certificate of Azure; name its authority's file in SSL_CERT_FILE (",
        QuoteServer(message), ")");
  }
  return Error(ErrorKind::kTemporary, "no reply from Azure (", QuoteServer(message), ")");
}

}  // namespace

arrow::Result<std::shared_ptr<const Container>> Container::Open(const Location& place,
                                                                const AzureOptions& options) {
  try {
    ARROW_ASSIGN_OR_RAISE(Client client, SignIn(place, options));
    return std::make_shared<const Container>(Container{place.bucket, std::move(client)});
  } catch (const std::exception&) {
    return Error(ErrorKind::kConfig, "the Azure connection string, key or endpoint is malformed");
  }
}

arrow::Status Container::Call(const std::function<void()>& request) const {
  try {
    request();
    return arrow::Status::OK();
  } catch (const Azure::Core::Http::TransportException& error) {
    return ConnectionError(error.what());
  } catch (const Azure::Core::RequestFailedException& error) {
    return StatusOf(error, name);
  } catch (const Azure::Core::Credentials::AuthenticationException& error) {
    return Error(ErrorKind::kConfig,
                 "found no Azure credentials; set AZURE_STORAGE_KEY or "
                 "AZURE_STORAGE_SAS_TOKEN, or sign in with `az login` (",
                 QuoteServer(error.what()), ")");
  } catch (const std::exception& error) {
    return arrow::Status::IOError("the request to Azure failed: ", QuoteServer(error.what()));
  }
}

}  // namespace sakia::azure
