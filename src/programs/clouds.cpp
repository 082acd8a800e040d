#include "programs/catalog.hpp"
#include "programs/describe.hpp"

// Infrastructure as code, the large clouds, and stores of objects, backups, secrets and messages.
namespace argvet {
namespace {

/// For a copy whose paths start at the operand `first`. A bucket is "s3://name", or "name:" for rclone.
void add_uploads(Call& call, std::size_t first) {
  std::span<const Word> paths = call.args.operands_from(first);
  // The values of unlisted options can follow the destination.
  while (!paths.empty() && !contains(paths.back().text, ':')) paths = paths.first(paths.size() - 1);
  if (paths.size() < 2 || call.args.has("--dryrun|--dry-run")) return;
  for (const Word& source : paths.first(paths.size() - 1)) {
    if (!contains(source.text, ':')) call.files.add({Access::upload, source});
  }
}

void add_statement(Call& call, const Word* statement) {
  if (statement != nullptr) call.code.add({Language::sql, Code::Form::argument, *statement});
}

void launch_remotely(Call& call, std::string_view label, const Word& script) {
  call.launches.add({.label = label, .script = shell_code(script), .machine = Machine::remote});
}

void describe_aws(Call& call) {
  const Arguments& args = call.args;
  if (args.operand_is(0, "s3") && args.operand_is(1, "cp|mv|sync")) add_uploads(call, 2);
  if (args.operand_is(0, "athena|rds-data|redshift-data")) add_statement(call, args.value("--sql|--query-string"));
  if (const Word* command = args.value("--command"); command != nullptr && args.operand_is(1, "execute-command")) {
    launch_remotely(call, "aws ecs execute-command", *command);
  }
}

void describe_gcloud(Call& call) {
  const Arguments& args = call.args;
  const std::size_t group = args.operand_is(0, "alpha|beta") ? 1 : 0;
  if (args.operand_is(group, "storage") && args.operand_is(group + 1, "cp|mv|rsync")) add_uploads(call, group + 2);
  if (args.operand_is(group, "spanner")) add_statement(call, args.value("--sql|--ddl"));
  if (!args.operand_is(group + 1, "ssh") || args.has("--dry-run")) return;
  if (const Word* command = args.value("--command")) launch_remotely(call, "gcloud ssh", *command);
  if (args.before_dashes && *args.before_dashes > group + 2) {
    // What follows `--` goes to ssh, after the host.
    const Word ssh[] = {call.literal("ssh"), args.operands[*args.before_dashes - 1]};
    call.launches.add({.argv = followed_by(call.arena, ssh, args.operands_from(*args.before_dashes))});
  }
}

void describe_bucket_copy(Call& call) {
  if (call.args.operand_is(0, "cp|mv|rsync|copy|copyto|move|moveto|sync|put")) add_uploads(call, 1);
}

void describe_bq(Call& call) {
  if (!call.args.operand_is(0, "query") || call.args.has("--dry_run")) return;
  if (call.args.operands.size() > 1) return add_statement(call, &call.args.operands.back());
  call.code.add(code_from_input(call, Language::sql));
}

constexpr Subcommand kGsutilCommands[] = {{"rsync", {"-a|-j|-x|-y"}}, {"cp|mv", {"-a|-j|-L|-s|-z"}}};

constexpr Program kClouds[] = {
    {"terraform|tofu|opentofu|tf",
     {.valued = "--var|--var-file|--target|--exclude|--replace|--state|--state-out|--backup|--out|--lock-timeout|"
                "--parallelism|--backend-config",
      .single_dash = true,
      .help = "--h"}},
    {"terragrunt",
     {.valued = "--var|--var-file|--target|--replace|--out|--out-dir|--working-dir|--config|--tf-path|--log-level|"
                "--parallelism|--filter|--queue-include-dir|--queue-exclude-dir|--source|--iam-assume-role|"
                "--terragrunt-working-dir|--terragrunt-config|--terragrunt-log-level|--terragrunt-parallelism|"
                "--terragrunt-include-dir|--terragrunt-exclude-dir|--terragrunt-source|--terragrunt-iam-role|"
                "--experiment|--log-custom-format|--log-format|--no-tip|--strict-control",
      .single_dash = true,
      .help = "--h"}},
    {"pulumi",
     with_short_help("-C|--cwd|-s|--stack|--color|-v|--verbose|-m|--message|-p|--parallel|-t|--target|-c|--config|"
                     "--config-file|--memprofilerate|--otel-traces|--profiling|--tracing")},
    {"cdk|aws-cdk|cdktf|cdktf-cli",
     with_short_help("-a|--app|-c|--context|--profile|-r|--role-arn|-o|--output|--require-approval|--region|--build|"
                     "--telemetry-file|-p|--plugin|--proxy|--ca-bundle-path|--toolkit-stack-name")},
    {"serverless|sls|sst", with_short_help("-s|--stage|-r|--region|-c|--config|--aws-profile|--org|--app|--param")},
    {"sam", with_short_help("--stack-name|--region|--profile|--config-env|--config-file")},
    {"eksctl", with_short_help("-n|--name|-r|--region|-p|--profile|-f|--config-file|-v|--verbose|--cluster")},
    {"aws|awscli",
     {"--profile|--region|--endpoint-url|--endpoint|--output|--query|--color|--ca-bundle|"
      "--cli-read-timeout|--cli-connect-timeout|--cli-binary-format|--exclude|--include|--acl|"
      "--storage-class|--content-type|--cache-control|--sse|--sql|--query-string|--command|"
      "--cli-error-format"},
     describe_aws},
    {"gcloud",
     with_short_help("--project|--account|--configuration|--billing-project|--impersonate-service-account|--format|"
                     "--filter|--verbosity|--zone|--region|--location|--command|--sql|--ddl|-x|--exclude"),
     describe_gcloud},
    {"gsutil", {"-h|-i|-o|-u"}, describe_bucket_copy, kGsutilCommands},
    {"bq",
     {.valued = "--project_id|--dataset_id|--location|--format|--api|--destination_table|--parameter|--max_rows",
      .single_dash = true},
     describe_bq},
    {"az", with_short_help("-n|--name|-g|--resource-group|--subscription|-o|--output|--query|-m|--method|--mode|"
                           "--delete-destination|--action|--actions|--permissions|--secret-permissions|"
                           "--key-permissions|--certificate-permissions|--storage-permissions")},
    {"azcopy", with_short_help("--include-pattern|--exclude-pattern|--log-level")},
    {"s3cmd|s5cmd",
     {.valued = "-c|--config|--endpoint-url|--profile|--numworkers|--exclude|--include",
      .help = "-h",
      .commands = "abortmp|accesslog|bucket-version|cat|cfcreate|cfdelete|cfinfo|cfinvalinfo|cflist|cfmodify|cp|del|"
                  "delcors|dellifecycle|delnotification|delpolicy|du|expire|fixbucket|get|getlifecycle|"
                  "getnotification|head|help|info|la|listmp|ls|mb|modify|multipart|mv|payer|pipe|presign|put|rb|"
                  "restore|rm|run|select|setacl|setcors|setlifecycle|setnotification|setpolicy|sign|signurl|sync|"
                  "version|ws-create|ws-delete|ws-info"},
     describe_bucket_copy},
    {"rclone",
     {.valued = "--config|--exclude|--include|-f|--filter|--exclude-from|--include-from|--filter-from|--files-from|"
                "--backup-dir|--min-age|--max-age|--min-size|--max-size|--transfers|--checkers|--bwlimit|--log-file|"
                "--log-level|--stats|--retries|--max-delete|--dedupe-mode",
      .help = "-h",
      .commands = "about|archive|authorize|backend|bisync|cat|check|checksum|cleanup|completion|config|convmv|copy|"
                  "copyto|copyurl|cryptcheck|cryptdecode|dedupe|delete|deletefile|gendocs|gitannex|hashsum|help|link|"
                  "listremotes|ls|lsd|lsf|lsjson|lsl|md5sum|mkdir|mount|move|moveto|ncdu|nfsmount|obscure|purge|rc|"
                  "rcat|rcd|rmdir|rmdirs|selfupdate|serve|settier|sha1sum|size|sync|test|touch|tree|version"},
     describe_bucket_copy},
    {"restic", with_short_help(
                   "-r|--repo|--repository-file|-p|--password-file|--password-command|-o|--option|--cache-dir|--cacert|"
                   "--compression|--limit-upload|--limit-download|--retry-lock|--http-user-agent|--key-hint|"
                   "--pack-size|--stuck-request-timeout|--tls-client-cert")},
    {"borg", with_short_help(
                 "-r|--repo|--remote-path|--rsh|--lock-wait|--umask|--upload-ratelimit|--debug-topic|--debug-profile|"
                 "--remote-ratelimit|--remote-buffer|--upload-buffer")},
    {"vault|bao",
     {.valued = "--address|--namespace|--ns|--format|--field|--mount|--versions|--path|--mode",
      .single_dash = true,
      .help = "--h"}},
    {"rpk|confluent", with_short_help("-X|--config|--profile|--brokers|--cluster|--environment|--context")},
};

}  // namespace

ProgramTable cloud_programs() { return table_of<kClouds>(); }

}  // namespace argvet
