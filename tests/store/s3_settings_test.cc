// Where S3 settings and credentials come from. Nothing here sends a request.
#include "store/s3/credentials.h"
#include "store/s3/settings.h"
#include "support/environment.h"
#include "support/status.h"
#include "support/temp_folder.h"

namespace sakia::test {
namespace {

class S3Settings : public testing::Test {
 protected:
  S3Settings() {
    environment.IsolateFromAws();
    environment.Set("AWS_SHARED_CREDENTIALS_FILE", folder.Write("credentials", R"(
[work]
aws_access_key_id = work-id
aws_secret_access_key = work-secret
)"));
    const std::string reply = folder.Write(
        "reply", R"({"Version": 1, "AccessKeyId": "tool-id", "SecretAccessKey": "tool-secret"})");
    environment.Set("AWS_CONFIG_FILE", folder.Write("config", R"(
[profile work]
region = eu-north-1
endpoint_url = http://127.0.0.1:4
[profile tool]
credential_process = cat )" + reply + "\n"));
  }

  static s3::Settings Resolve(const S3Options& options) {
    return s3::ResolveSettings("lake", options).ValueOrDie();
  }

  static std::string KeyId(const S3Options& options) {
    return s3::Credentials(Resolve(options)).Current().ValueOrDie().id;
  }

  static void ExpectRefused(const S3Options& options, const char* text) {
    const arrow::Status status = s3::ResolveSettings("lake", options).status();
    EXPECT_THAT(status, FailsWith(ErrorKind::kConfig, text));
    EXPECT_THAT(status.message(), testing::Not(testing::HasSubstr("hunter2")));
  }

  TempFolder folder;
  ScopedEnvironment environment;
};

TEST_F(S3Settings, AwsGetsItsOwnHostAndCrc32c) {
  const s3::Settings settings = Resolve({.region = "eu-west-1"});
  EXPECT_EQ(settings.bucket_url, "https://lake.s3.eu-west-1.amazonaws.com");
  EXPECT_EQ(settings.checksum, Checksum::kCrc32c);
  EXPECT_EQ(Resolve({.endpoint = "https://s3.amazonaws.com"}).checksum, Checksum::kCrc32c);
}

TEST_F(S3Settings, OtherEndpointsGetPathStyleAndMd5) {
  const s3::Settings settings = Resolve({.endpoint = "HTTP://localhost:9000/base/"});
  EXPECT_EQ(settings.bucket_url, "http://localhost:9000/base/lake");
  EXPECT_EQ(settings.checksum, Checksum::kMd5);
}

TEST_F(S3Settings, AddressingCanBeChosen) {
  const auto url = [](const char* endpoint, Addressing addressing) {
    return Resolve({.region = "eu-west-1", .endpoint = endpoint, .addressing = addressing})
        .bucket_url;
  };
  EXPECT_EQ(url("", Addressing::kPath), "https://s3.eu-west-1.amazonaws.com/lake");
  EXPECT_EQ(url("http://localhost:1", Addressing::kHost), "http://lake.localhost:1");
  EXPECT_EQ(url("http://127.0.0.1:1", Addressing::kHost), "http://127.0.0.1:1/lake");
}

TEST_F(S3Settings, StsIsRegionalUnlessNamed) {
  const S3Options options{.region = "eu-central-1", .role_arn = "arn:aws:iam::1:role/r"};
  EXPECT_EQ(Resolve(options).sts_url, "https://sts.eu-central-1.amazonaws.com/");
  environment.Set("AWS_ENDPOINT_URL_STS", "http://127.0.0.1:2");
  EXPECT_EQ(Resolve(options).sts_url, "http://127.0.0.1:2/");
}

TEST_F(S3Settings, GoogleKeysGoToGoogleWhateverTheAwsEndpoint) {
  environment.Set("AWS_ENDPOINT_URL", "http://127.0.0.1:3");
  environment.Set("GS_ACCESS_KEY_ID", "google-id");
  environment.Set("GS_SECRET_ACCESS_KEY", "google-secret");
  ASSERT_OK_AND_ASSIGN(const auto settings, s3::ResolveSettings("lake", {}, Vendor::kGoogle));
  EXPECT_EQ(settings.bucket_url, "https://storage.googleapis.com/lake");
  EXPECT_EQ(settings.keys.id, "google-id");
}

TEST_F(S3Settings, EndpointOrder) {
  EXPECT_EQ(Resolve({.profile = "work"}).bucket_url, "http://127.0.0.1:4/lake");
  environment.Set("AWS_ENDPOINT_URL", "http://127.0.0.1:3");
  EXPECT_EQ(Resolve({.profile = "work"}).bucket_url, "http://127.0.0.1:3/lake");
  environment.Set("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:2");
  EXPECT_EQ(Resolve({}).bucket_url, "http://127.0.0.1:2/lake");
  EXPECT_EQ(Resolve({.endpoint = "http://127.0.0.1:1"}).bucket_url, "http://127.0.0.1:1/lake");
}

TEST_F(S3Settings, RegionOrder) {
  EXPECT_EQ(Resolve({}).region, "us-east-1");
  environment.Set("AWS_PROFILE", "work");
  EXPECT_EQ(Resolve({}).region, "eu-north-1");
  environment.Set("AWS_DEFAULT_REGION", "third");
  EXPECT_EQ(Resolve({}).region, "third");
  environment.Set("AWS_REGION", "second");
  EXPECT_EQ(Resolve({}).region, "second");
  EXPECT_EQ(Resolve({.region = "first"}).region, "first");
}

TEST_F(S3Settings, CredentialOrder) {
  EXPECT_THAT(s3::Credentials(Resolve({})).Current(),
              FailsWith(ErrorKind::kConfig, "found no AWS credentials"));
  environment.Set("AWS_PROFILE", "work");
  EXPECT_EQ(KeyId({}), "work-id");
  environment.Set("AWS_ACCESS_KEY_ID", "inherited-id");
  environment.Set("AWS_SECRET_ACCESS_KEY", "inherited-secret");
  EXPECT_EQ(KeyId({}), "inherited-id");
  EXPECT_EQ(KeyId({.profile = "work"}), "work-id");
  EXPECT_EQ(KeyId({.profile = "tool"}), "tool-id");
  EXPECT_EQ(KeyId({.profile = "work", .access_key_id = "id", .secret_access_key = "s"}), "id");
}

TEST_F(S3Settings, MaxAttemptsComeFromTheEnvironment) {
  environment.Set("AWS_MAX_ATTEMPTS", "2");
  EXPECT_EQ(Resolve({}).retry.max_attempts, 2);
  for (const char* value : {"0", "2x", "99999999999"}) {
    environment.Set("AWS_MAX_ATTEMPTS", value);
    ExpectRefused({}, "AWS_MAX_ATTEMPTS");
  }
}

TEST_F(S3Settings, RefusesMalformedEndpoints) {
  for (const char* endpoint :
       {"localhost:9000", "hunter2", "ftp://localhost", "http://", "http://localhost:port",
        "http://local host", "http://localhost?key=hunter2", "http://me:hunter2@localhost",
        "http://me:1/hunter2@localhost"}) {
    ExpectRefused({.endpoint = endpoint}, "the S3 endpoint");
  }
}

TEST_F(S3Settings, RefusesIncompleteOrDamagedKeys) {
  ExpectRefused({.access_key_id = "hunter2"}, "lacks the secret access key");
  ExpectRefused({.secret_access_key = "hunter2"}, "lacks the access key id");
  ExpectRefused({.session_token = "hunter2"}, "lacks the access key id");
  ExpectRefused({.access_key_id = "id", .secret_access_key = "hunter2\n"}, "line break");
  environment.Set("AWS_ACCESS_KEY_ID", "hunter2");
  ExpectRefused({}, "the environment lacks the secret access key");
}

TEST_F(S3Settings, RefusesAMissingProfileEvenBesideKeys) {
  ExpectRefused({.profile = "nope", .access_key_id = "id", .secret_access_key = "hunter2"},
                "profile 'nope'");
}

TEST_F(S3Settings, RefusesABadRegionOrCertificateFile) {
  ExpectRefused({.region = "hunter2/+"}, "region");
  environment.Set("AWS_CA_BUNDLE", folder.path() / "missing.pem");
  ExpectRefused({}, "AWS_CA_BUNDLE");
}

TEST_F(S3Settings, PrefixLosesSlashesAtItsEndsAndHasNoEmptyFolder) {
  const StoreOptions options{.s3 = {.profile = "work"}};
  const auto url = [&](const char* location) { return (*OpenStore(location, options))->Url("k"); };
  EXPECT_EQ(url("s3://lake"), "s3://lake/k");
  EXPECT_EQ(url("s3://lake/"), "s3://lake/k");
  EXPECT_EQ(url("s3://lake//p/"), "s3://lake/p/k");
  EXPECT_THAT(OpenStore("s3://lake/a//b", options), FailsWith(ErrorKind::kConfig, "prefix"));
  EXPECT_THAT(OpenStore("s3://lake/a/..", options), FailsWith(ErrorKind::kConfig, "prefix"));
}

}  // namespace
}  // namespace sakia::test
