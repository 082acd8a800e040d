#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/arena.hpp"
#include "base/text.hpp"

namespace argvet {

/// A map from names that is copied in constant time: a change makes a new path through a trie in the arena.
/// `T::hash()` identifies a value. What `find` points to never changes.
template <class T>
class Bindings {
 public:
  const T* find(std::string_view name) const {
    const Node* node = node_of(name);
    return node != nullptr && node->hash != 0 ? &node->value : nullptr;
  }

  void set(Arena& arena, std::string_view name, const T& value) {
    put(arena, name, value, hash_of(name, value.hash()) | 1);
  }
  void erase(Arena& arena, std::string_view name) {
    if (find(name) != nullptr) put(arena, name, {}, 0);
  }
  /// Erases the name if `value` is null.
  void restore(Arena& arena, std::string_view name, const T* value) {
    value != nullptr ? set(arena, name, *value) : erase(arena, name);
  }

  /// Calls `visit(name, value)` for each entry.
  template <class Visit>
  void for_each(const Visit& visit) const {
    visit_unless_shared(root_, nullptr, [&](const Node& node) {
      visit(node.name, node.value);
      return true;
    });
  }

  /// Calls `visit(name)` for each name that the two maps bind differently, until it returns false. The work is in
  /// proportion to the differences.
  template <class Visit>
  void for_each_difference(const Bindings& other, const Visit& visit) const {
    const auto if_changed = [&](const Node& node) {
      const Node* counterpart = other.node_of(node.name);
      return (counterpart != nullptr && counterpart->hash == node.hash) || visit(node.name);
    };
    const auto if_added = [&](const Node& node) { return find(node.name) != nullptr || visit(node.name); };
    if (visit_unless_shared(root_, other.root_, if_changed)) visit_unless_shared(other.root_, root_, if_added);
  }

  std::uint64_t hash() const { return root_ != nullptr ? root_->subtree_hash : 0; }
  bool operator==(const Bindings& other) const { return hash() == other.hash(); }

 private:
  struct Node {
    std::string_view name;
    T value{};
    /// 0 for an erased entry.
    std::uint64_t hash = 0;
    /// The sum over this entry and all below it.
    std::uint64_t subtree_hash = 0;
    std::array<const Node*, 4> children{};
  };

  const Node* node_of(std::string_view name) const {
    if (root_ == nullptr) return nullptr;
    const Node* node = root_;
    for (std::uint64_t key = hash_of(name); node != nullptr && node->name != name; key >>= 2)
      node = node->children[key & 3];
    return node;
  }

  /// Spreads each bit over the whole number, so that the sums of similar entries differ.
  static std::uint64_t mixed(std::uint64_t hash) {
    hash = (hash ^ (hash >> 31)) * 0xbf58476d1ce4e5b9;
    return hash ^ (hash >> 29);
  }

  void put(Arena& arena, std::string_view name, const T& value, std::uint64_t hash) {
    const Node* old = node_of(name);
    const std::uint64_t change = mixed(hash) - mixed(old != nullptr ? old->hash : 0);
    const Node** link = &root_;
    for (std::uint64_t key = hash_of(name);; key >>= 2) {
      Node* copy = arena.keep(*link != nullptr ? **link : Node{name});
      *link = copy;
      copy->subtree_hash += change;
      if (copy->name == name) {
        copy->value = value;
        copy->hash = hash;
        return;
      }
      link = &copy->children[key & 3];
    }
  }

  /// Leaves out each branch that is the same in `other`. Returns false once `visit` has.
  template <class Visit>
  static bool visit_unless_shared(const Node* node, const Node* other, const Visit& visit) {
    if (node == nullptr || (other != nullptr && node->subtree_hash == other->subtree_hash)) return true;
    if (node->hash != 0 && !visit(*node)) return false;
    for (std::size_t at = 0; at < node->children.size(); ++at) {
      if (!visit_unless_shared(node->children[at], other != nullptr ? other->children[at] : nullptr, visit))
        return false;
    }
    return true;
  }

  const Node* root_ = nullptr;
};

}  // namespace argvet
