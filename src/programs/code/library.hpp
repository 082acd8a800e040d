#pragma once

#include "programs/code/process.hpp"

// What the languages' libraries do, as far as it leads to a command or a removal.
namespace argvet::code {

/// Functions with one meaning: each of `members` of each of `owners`, both written "a|b". Without owners, they belong
/// to the language itself.
struct Function {
  Language language;
  std::string_view owners;
  std::string_view members;
  Value (*run)(Process&, const CallSite&);
};

/// The functions that start a command or remove files.
std::span<const Function> actions();
/// The functions that give a path or a text, or change the directory.
std::span<const Function> helpers();
/// The functions that make an HTTP request, and those that give its address or its body.
std::span<const Function> requests();
std::span<const Function> request_helpers();

/// False if `code` lacks the names that any action would take to reach, so that it need not be parsed.
bool may_act(Language language, std::string_view code);

/// Whether `code` names both the environment and a way to print.
bool may_print_environment(Language language, std::string_view code);

/// Whether the function ends the program.
bool ends_program(std::string_view name);

/// Null for a function that is not known.
const Function* find_function(Language language, std::string_view name);

/// `owner.member`, where nothing is called.
Value member_of(Process& process, const Value& owner, std::string_view member, Span range);
/// A name that the language itself defines.
Value global_named(Process& process, std::string_view name, Span range);
/// `container[key]`.
Value item_of(Process& process, const Value& container, const Value& key, Span range);
/// The method `site.callee` of a text or a list.
Value call_method(Process& process, const Value& owner, const CallSite& site);
/// `left + right`, or the same with "/" or "%".
Value operate(Process& process, std::string_view sign, const Value& left, const Value& right);

/// Whether the value is the language's table of environment variables.
inline bool is_environment(const Value& value) {
  return value.kind == Value::Kind::name && is_one_of(value.name, "os.environ|process.env|Bun.env|Deno.env|ENV|$ENV");
}

}  // namespace argvet::code
