#include "front/batch/input/json_string.hpp"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <nlohmann/json.hpp>

#include "base/char_set.hpp"
#include "base/json/json.hpp"
#include "base/text.hpp"

namespace argvet {
namespace {

void append_code_unit(std::string& out, unsigned unit) {
  out += "\\u";
  for (int shift = 12; shift >= 0; shift -= 4) out += "0123456789abcdef"[(unit >> shift) & 0xf];
}

/// Appends the escape of the first character of `text`, and returns its size. That is 0 if it is not UTF-8.
std::size_t append_escape(std::string& out, std::string_view text) {
  if (const std::size_t known = std::string_view("\"\\\n\t\r\b\f").find(text.front()); known != npos) {
    out += '\\';
    out += "\"\\ntrbf"[known];
    return 1;
  }
  rapidjson::MemoryStream stream(text.data(), text.size());
  unsigned code = 0;
  if (!rapidjson::UTF8<>::Decode(stream, &code)) return 0;
  // Past 16 bits it takes a surrogate pair.
  if (code > 0xffff) append_code_unit(out, 0xd800 + ((code - 0x10000) >> 10));
  append_code_unit(out, code > 0xffff ? 0xdc00 + (code & 0x3ff) : code);
  return stream.Tell();
}

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  static constexpr CharSet kUnescaped([](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
  out += '"';
  while (!text.empty()) {
    std::size_t size = kUnescaped.end_of_run(text);
    out.append(text.data(), size);
    if (size == 0) size = append_escape(out, text);
    if (size == 0) {
      // The library does the rest, from after its opening quote through its closing one.
      out.append(dump_ascii(text), 1);
      return;
    }
    text.remove_prefix(size);
  }
  out += '"';
}

}  // namespace argvet
