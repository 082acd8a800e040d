#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/config_error.hpp"
#include "base/text.hpp"

namespace argvet {

/// A JSON value and the way to it, so that each complaint names the file and the place.
struct JsonPlace {
  const nlohmann::json& value;
  std::string_view file;
  std::string path;
  Arena& arena;
  /// If given, a fault in a part that stands on its own is added here, and the rest is still read.
  std::vector<std::string>* faults = nullptr;

  [[noreturn]] void fail(std::string_view problem) const {
    throw ConfigError(concat({file, ": ", path, path.empty() ? "" : ": ", problem}));
  }

  /// Calls `visit(key, place)` for each member of an object.
  template <class Visit>
  void members(const Visit& visit) const {
    if (!value.is_object()) fail("expected an object");
    for (auto member = value.begin(); member != value.end(); ++member) {
      visit(std::string_view(member.key()),
            JsonPlace{member.value(), file, concat({path, path.empty() ? "" : ".", member.key()}), arena, faults});
    }
  }

  template <class Read>
  void on_its_own(const Read& read) const {
    try {
      read();
    } catch (const ConfigError& error) {
      if (faults == nullptr) throw;
      faults->emplace_back(error.what());
    }
  }

  /// Like `members`, for members that each stand on their own.
  template <class Visit>
  void separate_members(const Visit& visit) const {
    members([&](std::string_view key, const JsonPlace& member) { on_its_own([&] { visit(key, member); }); });
  }

  /// Calls `visit(place)` for each element of an array. Each stands on its own.
  template <class Visit>
  void elements(const Visit& visit) const {
    if (!value.is_array()) fail("expected an array");
    for (std::size_t index = 0; index < value.size(); ++index) on_its_own([&] { visit(element_at(index)); });
  }

  JsonPlace element_at(std::size_t index) const {
    return {value[index], file, concat({path, "[", std::to_string(index), "]"}), arena, faults};
  }

  /// The results of `read(place)` for each element of an array.
  template <class Read, class T = std::invoke_result_t<Read, const JsonPlace&>>
  std::span<const T> list(const Read& read) const {
    if (!value.is_array()) fail("expected an array");
    List<T> items(arena);
    while (items.size() < value.size()) items.add(read(element_at(items.size())));
    return items.items();
  }

  std::string_view text() const {
    if (!value.is_string()) fail("expected a string");
    if (trim(value.get_ref<const std::string&>()).empty()) fail("must not be empty");
    return arena.keep_text(value.get_ref<const std::string&>());
  }
  std::span<const std::string_view> texts() const {
    return list([](const JsonPlace& element) { return element.text(); });
  }
  bool boolean() const {
    if (!value.is_boolean()) fail("expected true or false");
    return value.get<bool>();
  }
  std::size_t count(std::size_t least = 0, std::size_t most = INT32_MAX) const {
    if (!value.is_number_unsigned() || value.get<std::size_t>() < least || value.get<std::size_t>() > most) {
      fail(concat({"expected a whole number from ", std::to_string(least), " to ", std::to_string(most)}));
    }
    return value.get<std::size_t>();
  }
  [[noreturn]] void fail_unknown_key() const { fail("unknown key"); }
};

/// Throws ConfigError.
inline nlohmann::json parse_json_file(std::string_view json_text, std::string_view file_name) {
  try {
    return nlohmann::json::parse(json_text);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    throw ConfigError(concat({file_name, ": ", shortened(message.substr(message.find("] ") + 2), 300)}));
  }
}

}  // namespace argvet
