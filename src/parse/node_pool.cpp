#include "parse/node_pool.hpp"

#include <tree_sitter/api.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace argvet {
namespace {

/// Room for a node with up to six children.
union Block {
  Block* next_free;
  alignas(std::max_align_t) std::byte bytes[128];
};

/// It has no destructor, so it outlasts the thread's parsers.
struct Pool {
  std::array<Block, 128> blocks;
  std::size_t used;
  Block* first_free;

  bool holds(const void* pointer) const {
    return reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(blocks.data()) < sizeof blocks;
  }
};

thread_local Pool pool;

/// tree-sitter does not look at what it gets.
void* or_abort(void* pointer, std::size_t size) {
  if (pointer == nullptr && size > 0) std::abort();
  return pointer;
}

void* allocate(std::size_t size) {
  if (size <= sizeof(Block)) {
    if (Block* block = pool.first_free) {
      pool.first_free = block->next_free;
      return block;
    }
    if (pool.used < pool.blocks.size()) return &pool.blocks[pool.used++];
  }
  return or_abort(std::malloc(size), size);
}

void release(void* pointer) {
  if (!pool.holds(pointer)) return std::free(pointer);
  auto* block = static_cast<Block*>(pointer);
  block->next_free = pool.first_free;
  pool.first_free = block;
}

void* reallocate(void* pointer, std::size_t size) {
  if (pointer == nullptr) return allocate(size);
  if (!pool.holds(pointer)) return or_abort(std::realloc(pointer, size), size);
  if (size <= sizeof(Block)) return pointer;
  void* larger = std::memcpy(allocate(size), pointer, sizeof(Block));
  release(pointer);
  return larger;
}

}  // namespace

void pool_tree_nodes() { ts_set_allocator(allocate, nullptr, reallocate, release); }

}  // namespace argvet
