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

}  // namespace

void describe_gcloud(Call& call) {
  const Arguments& args = call.args;
  const std::size_t group = args.operand_is(0, "alpha|beta") ? 1 : 0;
  if (args.operand_is(group, "storage") && args.operand_is(group + 1, "cp|mv|rsync")) add_uploads(call, group + 2);
  const Word* statement = args.operand_is(group, "spanner") ? args.value("--sql|--ddl") : nullptr;
  if (statement != nullptr) call.code.add({Language::sql, Code::Form::argument, *statement});
  if (!args.operand_is(group + 1, "ssh") || args.has("--dry-run")) return;
  if (const Word* command = args.value("--command"))
    call.launches.add({.label = "gcloud ssh", .script = shell_code(*command), .machine = Machine::remote});
  if (args.before_dashes && *args.before_dashes > group + 2) {
    // What follows `--` goes to ssh, after the host.
    const Word ssh[] = {call.literal("ssh"), args.operands[*args.before_dashes - 1]};
    call.launches.add({.argv = followed_by(call.arena, ssh, args.operands_from(*args.before_dashes))});
  }
}

void describe_bucket_copy(Call& call) { add_uploads(call, call.depth()); }

}  // namespace argvet
