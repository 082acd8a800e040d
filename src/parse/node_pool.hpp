#pragma once

namespace argvet {

/// From now on, tree-sitter takes its small blocks from a pool on each thread. That pays only over many commands. Call
/// it before other threads start; no tree or parser may then leave the thread that made it.
void pool_tree_nodes();

}  // namespace argvet
