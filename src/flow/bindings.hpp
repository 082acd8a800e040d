#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/arena.hpp"
#include "base/text.hpp"

namespace argvet {

/// A map from names that is copied in constant time: a change makes a new path through a trie in the arena.
/// `T::hash()` identifies a value, and is 0 for one that counts as absent.
template <class T>
class Bindings {
 public:
  const T* find(std::string_view name) const {
    if (root_ == nullptr) return nullptr;
    const Node* node = root_;
    for (std::uint64_t key = hash_of(name); node != nullptr && node->name != name; key >>= 2)
      node = node->children[key & 3];
    return node != nullptr && node->hash != 0 ? &node->value : nullptr;
  }

  void set(Arena& arena, std::string_view name, const T& value) {
    const Node** link = &root_;
    for (std::uint64_t key = hash_of(name);; key >>= 2) {
      Node* copy = arena.keep(*link != nullptr ? **link : Node{name});
      *link = copy;
      if (copy->name == name) {
        hash_ ^= copy->hash;
        copy->value = value;
        copy->hash = value.hash();
        if (copy->hash != 0) copy->hash = hash_of(name, copy->hash);
        hash_ ^= copy->hash;
        return;
      }
      link = &copy->children[key & 3];
    }
  }

  /// Calls `visit(name, value)` for each entry, leaving out branches that are shared with `except`.
  template <class Visit>
  void for_each(const Visit& visit, const Bindings& except = {}) const {
    for_each(root_, except.root_, visit);
  }

  bool operator==(const Bindings& other) const { return hash_ == other.hash_; }

 private:
  struct Node {
    std::string_view name;
    T value{};
    std::uint64_t hash = 0;
    std::array<const Node*, 4> children{};
  };

  template <class Visit>
  static void for_each(const Node* node, const Node* shared, const Visit& visit) {
    if (node == nullptr || node == shared) return;
    if (node->hash != 0) visit(node->name, node->value);
    for (std::size_t at = 0; at < node->children.size(); ++at) {
      for_each(node->children[at], shared != nullptr ? shared->children[at] : nullptr, visit);
    }
  }

  const Node* root_ = nullptr;
  std::uint64_t hash_ = 0;
};

}  // namespace argvet
