#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "base/workspace.hpp"
#include "paths/paths.hpp"
#include "support/fake_repository.hpp"

namespace argvet {

/// A file system in memory, with repositories that give the answers that they were handed.
class FakeWorkspace : public Workspace {
 public:
  /// Each of these also makes the folders above `path`.
  void add_file(std::string_view path, std::string_view text = {}, Time birth = {}) {
    add(path, {Entry::file, std::string(text), birth});
  }
  void add_folder(std::string_view path) { add(path, {Entry::directory}); }
  void add_link(std::string_view path, std::string_view target) { add(path, {Entry::link, std::string(target)}); }

  /// By their tops. In any other working tree, git fails.
  std::map<std::string, FakeGit> repositories;
  /// "NAME=value".
  std::vector<std::string> inherited;
  std::set<std::uint16_t> listening;
  std::optional<std::vector<RunningProcess>> running;
  std::vector<OpenSocket> open_sockets;

  Entry entry_at(std::string_view path) override { return node_at(real_path(path)).entry; }
  Entry own_entry_at(std::string_view path) override { return own_node_at(path).entry; }

  FileStatus status_of(std::string_view path) override {
    const Node node = own_node_at(path);
    const std::uint32_t mode = node.entry == Entry::file ? 0100644 : node.entry == Entry::link ? 0120777 : 040755;
    return {node.entry, node.entry == Entry::missing ? 0 : mode, static_cast<std::int64_t>(node.text.size())};
  }

  std::string real_path(std::string_view path) override {
    std::string real = "/";
    for (const std::string_view name : Split(path, '/')) {
      real = normal_path(real, name);
      if (const Node node = node_at(real); node.entry == Entry::link) {
        real = real_path(normal_path(parent_of(real), node.text));
      }
    }
    return real;
  }

  std::optional<std::vector<Child>> children_of(std::string_view directory) override {
    const std::string real = real_path(directory);
    if (node_at(real).entry != Entry::directory) return std::nullopt;
    std::vector<Child> children;
    for (const auto& [path, node] : nodes_) {
      if (path != real && parent_of(path) == real) children.push_back({std::string(base_name(path)), node.entry});
    }
    return children;
  }

  std::optional<Time> birth_of(std::string_view path) override {
    const Node node = own_node_at(path);
    return node.entry == Entry::missing ? std::nullopt : std::optional(node.birth);
  }

  std::optional<std::string> read_file(std::string_view path, std::size_t most_bytes) override {
    const Node node = node_at(real_path(path));
    return node.entry == Entry::file ? std::optional(node.text.substr(0, most_bytes)) : std::nullopt;
  }

  std::optional<std::string> working_tree_of(std::string_view directory) override {
    for (; directory != "/"; directory = parent_of(directory)) {
      if (entry_at(normal_path(directory, ".git")) != Entry::missing) return std::string(directory);
    }
    return std::nullopt;
  }

  std::vector<std::string_view> variables() override { return {inherited.begin(), inherited.end()}; }
  bool is_listening(std::uint16_t port) override { return listening.contains(port); }

  std::optional<std::vector<RunningProcess>> processes() override { return running; }
  std::optional<std::vector<OpenSocket>> sockets(const SocketFilter& wanted) override {
    std::vector<OpenSocket> chosen;
    std::ranges::copy_if(open_sockets, std::back_inserter(chosen), wanted);
    return chosen;
  }

 private:
  std::shared_ptr<git::Repository> open_repository(const std::string& top, const std::string& directory,
                                                   std::optional<Deadline> /*deadline*/) override {
    return std::make_shared<FakeRepository>(top, directory,
                                            repositories.try_emplace(top, FakeGit{.fails = true}).first->second);
  }

  struct Node {
    Entry entry = Entry::missing;
    /// A file's contents or a link's target.
    std::string text;
    Time birth;
  };

  void add(std::string_view path, Node node) {
    nodes_[std::string(path)] = std::move(node);
    if (path != "/") add_folder(parent_of(path));
  }
  Node node_at(const std::string& real) const {
    const auto found = nodes_.find(real);
    return found == nodes_.end() ? Node{} : found->second;
  }
  Node own_node_at(std::string_view path) { return node_at(normal_path(real_path(parent_of(path)), base_name(path))); }

  std::map<std::string, Node> nodes_;
};

}  // namespace argvet
