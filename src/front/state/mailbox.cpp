#include "front/state/mailbox.hpp"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>
#include <system_error>

#include "base/sha256.hpp"
#include "base/text.hpp"
#include "front/state/folder.hpp"
#include "workspace/files.hpp"

namespace argvet {
namespace {

/// Names the stored format.
constexpr std::string_view kFirstLine = "argvet slip 1\n";

}  // namespace

std::string digest_of(std::string_view command, std::string_view cwd) {
  return sha256(concat({std::to_string(cwd.size()), ":", cwd, command}));
}

std::string entry_key(std::string_view digest, std::string_view lender, bool from_project) {
  return concat({digest, lender.empty() ? "" : "-", lender, from_project ? "-project" : ""});
}

Mailbox Mailbox::questions(const Environment& environment) {
  return {state_folder(environment) + "/questions", 3 * 24 * 60};
}

Mailbox Mailbox::allowances(const Environment& environment) { return {state_folder(environment) + "/allowed", 10}; }

Mailbox Mailbox::warnings(const Environment& environment) { return {state_folder(environment) + "/warnings", 60}; }

Mailbox Mailbox::news(const Environment& environment) { return {state_folder(environment) + "/news", 14 * 24 * 60}; }

Mailbox Mailbox::subagents(const Environment& environment) {
  return {state_folder(environment) + "/subagents", 24 * 60};
}

void Mailbox::leave(std::string_view key, std::string_view text) const {
  make_folders(folder_, kPrivateFolder);
  sweep();
  replace_file(concat({folder_, "/", key}), concat({kFirstLine, text}), kPrivateFile);
}

std::optional<std::string> Mailbox::read(std::string_view key) const {
  const std::string path = concat({folder_, "/", key});
  if (!is_fresh(path)) return std::nullopt;
  try {
    const std::string message = read_regular_file(path);
    if (message.starts_with(kFirstLine)) return message.substr(kFirstLine.size());
    return std::nullopt;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

std::optional<std::string> Mailbox::take(std::string_view key) const {
  std::optional<std::string> text = read(key);
  // Only one caller's unlink succeeds.
  return text && unlink(concat({folder_, "/", key}).c_str()) == 0 ? std::move(text) : std::nullopt;
}

bool Mailbox::is_fresh(const std::string& path) const {
  struct stat message {};
  if (stat(path.c_str(), &message) != 0) return false;
  const double minutes_old = std::difftime(std::time(nullptr), message.st_mtime) / 60;
  return minutes_old > -1 && minutes_old <= minutes_;
}

void Mailbox::sweep() const {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder_.c_str()), closedir);
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    const std::string path = concat({folder_, "/", entry->d_name});
    if (entry->d_name[0] != '.' && !is_fresh(path)) unlink(path.c_str());
  }
}

}  // namespace argvet
