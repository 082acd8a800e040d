#pragma once

#include <cstdint>

#include "parse/tree_sitter.hpp"

namespace argvet::syntax {

/// What a node of tree-sitter-bash is to the lowering.
enum class Role : std::uint8_t {
  /// A word or an assignment, with whatever is inside it.
  word,
  /// An operator or a reserved word.
  mark,
  descriptor,
  /// Only its children count: a list, a pipeline, a clause.
  flat,
  redirect,
  simple_command,
  error,
  // The rest are compound.
  group,
  subshell,
  test,
  if_,
  while_,
  for_,
  for_arithmetic,
  case_,
  case_item,
  function,
};

Role role_of(TSNode node);

}  // namespace argvet::syntax
