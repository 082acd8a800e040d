#include "front/install/plugin.hpp"

#include <nlohmann/json.hpp>
#include <optional>

#include "base/sha256.hpp"
#include "base/span.hpp"
#include "base/text.hpp"
#include "front/install/hook_line.hpp"
#include "hosts/common/settings.hpp"

namespace argvet {
namespace {

constexpr std::string_view kProgramConstant = "\nconst ARGVET = ";
constexpr std::string_view kOptionsConstant = "\nconst OPTIONS = ";

/// Where the constant's value stands, up to the semicolon that ends its line.
std::optional<Span> value_of(std::string_view text, std::string_view constant) {
  const std::size_t name = text.find(constant);
  if (name == npos) return std::nullopt;
  const std::size_t start = name + constant.size();
  const std::size_t end = text.rfind(';', text.find('\n', start));
  return end != npos && end > start ? std::optional(Span{start, end}) : std::nullopt;
}

std::string_view text_of(std::string_view text, std::string_view constant) {
  const std::optional<Span> span = value_of(text, constant);
  return span ? span->of(text) : std::string_view();
}

std::string with_value(std::string text, std::string_view constant, std::string_view value) {
  if (const std::optional<Span> span = value_of(text, constant)) text.replace(span->start, span->size(), value);
  return text;
}

}  // namespace

bool is_argvets_plugin(std::string_view text) { return contains(text, "// argvet's plugin for "); }

PluginAge age_of_plugin(const Host& host, std::string_view text) {
  const HookRegistration& registration = host.registration;
  std::string blank = with_value(std::string(text), kProgramConstant, text_of(registration.entry, kProgramConstant));
  if (text_of(text, kOptionsConstant) == registration.fail_closed) blank = with_value(blank, kOptionsConstant, "{}");
  if (blank == registration.entry) return PluginAge::current;
  return is_one_of(sha256(blank), registration.earlier_plugins) ? PluginAge::earlier_release : PluginAge::edited;
}

std::string line_in_plugin(const Host& host, std::string_view text) {
  if (!is_argvets_plugin(text)) throw SettingsError("is not argvet's plugin");
  const Json value = Json::parse(text_of(text, kProgramConstant), nullptr, false);
  if (!value.is_string()) throw SettingsError("names no program");
  const std::string line = value.get<std::string>();
  // In 0.1.0 it is only the program's path.
  return contains(line, hook_line(host, "")) ? line : hook_line(host, line);
}

Json options_in_plugin(std::string_view text) {
  const Json options = Json::parse(text_of(text, kOptionsConstant), nullptr, false);
  return options.is_object() ? options : Json::object();
}

std::string new_plugin(const Host& host, std::string_view line, bool fail_closed) {
  const std::string text = with_value(std::string(host.registration.entry), kProgramConstant, json_string(line));
  return with_value(text, kOptionsConstant, fail_closed ? host.registration.fail_closed : "{}");
}

}  // namespace argvet
