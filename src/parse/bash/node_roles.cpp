#include "parse/bash/node_roles.hpp"

#include <string_view>
#include <utility>
#include <vector>

namespace argvet::syntax {
namespace {

constexpr std::pair<std::string_view, Role> kRoles[] = {
    {"file_descriptor", Role::descriptor},
    {"list", Role::flat},
    {"pipeline", Role::flat},
    {"redirected_statement", Role::flat},
    {"negated_command", Role::flat},
    {"do_group", Role::flat},
    {"elif_clause", Role::flat},
    {"else_clause", Role::flat},
    {"file_redirect", Role::redirect},
    {"command", Role::simple_command},
    {"declaration_command", Role::simple_command},
    {"unset_command", Role::simple_command},
    {"variable_assignments", Role::simple_command},
    {"compound_statement", Role::group},
    {"subshell", Role::subshell},
    {"test_command", Role::test},
    {"if_statement", Role::if_},
    {"while_statement", Role::while_},
    {"for_statement", Role::for_},
    {"c_style_for_statement", Role::for_arithmetic},
    {"case_statement", Role::case_},
    {"case_item", Role::case_item},
    {"function_definition", Role::function},
};

std::vector<Role> roles_by_symbol(const TSLanguage* language) {
  std::vector<Role> roles(ts_language_symbol_count(language), Role::mark);
  for (std::size_t index = 0; index < roles.size(); ++index) {
    const auto symbol = static_cast<TSSymbol>(index);
    if (ts_language_symbol_type(language, symbol) != TSSymbolTypeRegular) continue;
    const std::string_view name = ts_language_symbol_name(language, symbol);
    roles[index] = Role::word;
    for (const auto& [type, role] : kRoles) {
      if (type == name) roles[index] = role;
    }
  }
  return roles;
}

}  // namespace

Role role_of(TSNode node) {
  static const std::vector<Role> roles = roles_by_symbol(ts_node_language(node));
  const TSSymbol symbol = ts_node_symbol(node);
  return symbol < roles.size() ? roles[symbol] : Role::error;
}

}  // namespace argvet::syntax
