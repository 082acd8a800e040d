#include "policy/trust.hpp"

#include <unistd.h>

#include <nlohmann/json.hpp>
#include <system_error>

#include "base/sha256.hpp"
#include "base/text.hpp"
#include "paths/paths.hpp"
#include "workspace/files.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

constexpr int kTrustSchema = 1;

/// The file is named by its folder, so that a link to a trusted file is not trusted.
std::string trust_record_path(const Environment& environment, const std::string& project_file) {
  const std::string folder = real_workspace()->real_path(parent_of(project_file));
  return concat({environment.state_home, "/argvet/trust/", sha256(folder), ".json"});
}

std::vector<std::string> settings_of(std::span<const Loosening> loosenings) {
  std::vector<std::string> settings;
  settings.reserve(loosenings.size());
  for (const Loosening& loosening : loosenings) settings.push_back(loosening.setting);
  return settings;
}

}  // namespace

bool is_trusted(const Environment& environment, const std::string& project_file,
                std::span<const Loosening> loosenings) {
  const std::string path = trust_record_path(environment, project_file);
  if (access(path.c_str(), R_OK) != 0) return false;
  try {
    const ForeignJson record = ForeignJson::parse(read_regular_file(path));
    return record.at("schema") == kTrustSchema && record.at("loosenings") == settings_of(loosenings);
  } catch (const std::exception&) {
    return false;
  }
}

void record_trust(const Environment& environment, const std::string& project_file,
                  std::span<const Loosening> loosenings) {
  const std::string path = trust_record_path(environment, project_file);
  make_folders(std::string(parent_of(path)), 0700);
  const Json record = {{"schema", kTrustSchema}, {"file", project_file}, {"loosenings", settings_of(loosenings)}};
  replace_file(path, dump(record, 2) + "\n", 0600);
}

bool revoke_trust(const Environment& environment, const std::string& project_file) {
  const std::string path = trust_record_path(environment, project_file);
  if (unlink(path.c_str()) == 0) return true;
  if (errno != ENOENT) throw std::system_error(errno, std::generic_category(), path);
  return false;
}

}  // namespace argvet
