// The flags of `sakia put`.

#include <memory>

#include "cli/commands.h"
#include "upload/put_run.h"

namespace sakia {
namespace {

constexpr int kMaxConcurrency = 256;

constexpr const char* kUsage = R"(Usage: sakia put [OPTIONS] SOURCE... DEST
       sakia put [OPTIONS] DEST -- COMMAND...
       sakia put [OPTIONS] --config FILE SOURCE...)";

constexpr const char* kExamples = R"(Examples:
  sakia put report.csv s3://exports/daily/
  sakia put site/ az://web/v2/
  tar cz data | sakia put - s3://backups/data.tar.gz --no-overwrite
  sakia put s3://backups/shop.sql -- pg_dump shop
  sakia put --config writer.json --records < records.jsonl
)";

CLI::Option* AddText(CLI::App& group, const char* flag, const char* type, std::string& value,
                     const char* help) {
  return group.add_option(flag, value, help)->type_name(type);
}

void AddInputFlags(CLI::App& command, PutRequest& request) {
  command
      .add_option("paths", request.paths,
                  "Each SOURCE is a file, a folder, or - for stdin. DEST is an s3://, az:// or "
                  "gs:// URL or a "
                  "path; if it ends in /, the source's name is appended")
      ->type_name("");
  AddText(command, "--config", "FILE", request.config_file,
          "A writer configuration in JSON, in place of DEST; flags beat it");
  CLI::Option* name = AddText(command, "--name", "NAME", request.name,
                              "The name of what comes from stdin or COMMAND");
  CLI::Option* tee = command.add_flag("--tee", request.tee, "Pass the input on to stdout");
  CLI::Option* records =
      command
          .add_flag("--records", request.records,
                    R"(Store each line {"Name", "Value", "ContentType"} of stdin, then print it)")
          ->excludes(tee, name);
  command.add_flag("--json", request.json, "Print a JSON line for each object")
      ->excludes(tee, records);
  command.add_flag("--dry-run", request.dry_run,
                   "Print what would be stored; send and run nothing");
}

void AddObjectFlags(CLI::App& command, PutOptions& options) {
  command.option_defaults()->group("OBJECTS");
  WriteOptions& write = options.write;
  command.add_flag_callback(
      "--no-overwrite", [&write] { write.if_exists = IfExists::kRefuse; },
      "Leave an existing object as it is, and exit with 3");
  command.add_flag("--create-bucket", options.store.create_bucket,
                   "Create the bucket if it is missing");
  AddText(command, "--content-type", "TYPE", write.content_type,
          "By default, from the key's extension");
  AddText(command, "--storage-class", "CLASS", write.storage_class,
          "Such as STANDARD_IA, NEARLINE or Cool");
  const auto add_metadata = [&write](const std::vector<std::string>& pairs) {
    for (const std::string& pair : pairs) {
      const size_t equals = pair.find('=');
      if (equals == std::string::npos) throw CLI::ValidationError("--metadata", "write NAME=VALUE");
      write.metadata[pair.substr(0, equals)] = pair.substr(equals + 1);
    }
  };
  command
      .add_option_function<std::vector<std::string>>("--metadata", add_metadata,
                                                     "Stored with each object; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  AddText(command, "--sse", "KIND", write.sse, "Encrypt on S3: AES256, aws:kms or aws:kms:dsse");
  AddText(command, "--sse-kms-key-id", "KEY", write.sse_kms_key_id, "The KMS key that encrypts");
}

void AddSignInFlags(CLI::App& command, StoreOptions& store) {
  command.option_defaults()->group("WHERE AND WHO");
  S3Options& s3 = store.s3;
  command
      .add_option_function<std::string>(
          "--endpoint-url",
          [&store](const std::string& url) { store.s3.endpoint = store.azure.endpoint = url; },
          "The store's URL, if it is not the vendor's own")
      ->type_name("URL");
  AddText(command, "--region", "REGION", s3.region, "A bucket in another one is followed");
  AddText(command, "--profile", "NAME", s3.profile, "An AWS profile");
  command.add_flag_function(
      "--path-style,!--no-path-style",
      [&s3](int64_t on) { s3.addressing = on > 0 ? Addressing::kPath : Addressing::kHost; },
      "Name the bucket in the path, as is the default at a custom endpoint");
  AddText(command, "--role-arn", "ARN", s3.role_arn, "Assume this role, and renew it as needed");
  AddText(command, "--external-id", "ID", s3.external_id, "What the role's trust policy asks for");
  AddText(command, "--sts-endpoint-url", "URL", s3.sts_endpoint, "Where to assume the role");
}

void AddTransferFlags(CLI::App& command, PutRequest& request) {
  command.option_defaults()->group("TRANSFER");
  StoreOptions& store = request.options.store;
  command
      .add_option_function<std::string>(
          "--checksum",
          [&store](const std::string& name) {
            store.s3.checksum = name == "md5" ? Checksum::kMd5 : Checksum::kCrc32c;
          },
          "What S3 checks each body against: by default crc32c on AWS, else md5")
      ->transform(CLI::IsMember({"crc32c", "md5"}, CLI::ignore_case));
  command.add_option("--part-size", store.part_bytes, "From 5MiB to 5GiB; the default is 16MiB")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->type_name("SIZE");
  command
      .add_option("--concurrency", request.concurrency,
                  "Requests at once; by default 6 parts, or 128 small objects")
      ->check(CLI::Range(1, kMaxConcurrency).description(""))
      ->type_name("N");
}

/// What follows `--`.
std::vector<std::string> CommandAfter(const CLI::App& command) {
  std::vector<std::string> words = command.remaining();
  if (words.empty()) return words;
  if (words.front() != "--") throw CLI::ExtrasError({words.front()});
  words.erase(words.begin());
  if (words.empty()) throw CLI::ValidationError("--", "a COMMAND must follow");
  return words;
}

}  // namespace

void AddPutCommand(CLI::App& app, int& exit_code) {
  const auto request = std::make_shared<PutRequest>();
  CLI::App* command =
      app.add_subcommand("put", "Store files, folders, a pipe or text records as objects.");
  command->prefix_command(CLI::PrefixCommandMode::SeparatorOnly);
  command->usage(kUsage)->footer(kExamples);
  AddInputFlags(*command, *request);
  AddObjectFlags(*command, request->options);
  AddSignInFlags(*command, request->options.store);
  AddTransferFlags(*command, *request);
  command->callback([command, request, &exit_code] {
    request->command = CommandAfter(*command);
    exit_code = RunPut(*request);
  });
}

}  // namespace sakia
