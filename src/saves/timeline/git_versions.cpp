#include "saves/timeline/git_versions.hpp"

#include <utility>

namespace argvet::saves {

void GitVersions::fetch(const std::string& name) {
  if (blobs_.contains(name)) return;
  want(name);
  const git::Names names = std::exchange(wanted_, {});
  const auto fits = [&](std::size_t size) {
    if (size > kMostBytes || size > bytes_left_) return false;
    bytes_left_ -= size;
    return true;
  };
  auto blobs = git_ == nullptr ? std::nullopt : git::attempt([&] { return git_->blobs(names, fits); });
  for (std::size_t i = 0; i < names.size(); ++i)
    blobs_.try_emplace(names[i], blobs ? std::move((*blobs)[i]) : std::nullopt);
}

const std::string* GitVersions::bytes(const std::string& name) {
  fetch(name);
  const std::optional<std::string>& blob = blobs_[name];
  return blob ? &*blob : nullptr;
}

std::optional<std::size_t> GitVersions::size(const std::string& name) {
  if (git_ == nullptr) return std::nullopt;
  return git::attempt([&] { return git_->sizes({name}).front(); }).value_or(std::nullopt);
}

}  // namespace argvet::saves
