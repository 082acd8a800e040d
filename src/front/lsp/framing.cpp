#include "front/lsp/framing.hpp"

#include <utility>

#include "base/text.hpp"

namespace argvet {
namespace {

std::size_t content_length(std::string_view header) {
  for (const std::string_view line : Split(header, '\n')) {
    const std::size_t colon = line.find(':');
    if (colon == npos || !equal_ignoring_case(trim(line.substr(0, colon)), "Content-Length")) continue;
    const auto length = parse_integer(trim(line.substr(colon + 1)));
    if (length && *length >= 0 && std::cmp_less_equal(*length, Frames::kMostBodyBytes)) return *length;
    throw FramingError(concat({"Content-Length must be a number up to ", std::to_string(Frames::kMostBodyBytes)}));
  }
  throw FramingError("a message has no Content-Length");
}

}  // namespace

void Frames::feed(std::string_view bytes) { buffer_.erase(0, std::exchange(start_, 0)).append(bytes); }

std::optional<std::string_view> Frames::next() {
  constexpr std::string_view kBlankLine = "\r\n\r\n";
  const std::string_view rest = std::string_view(buffer_).substr(start_);
  const std::size_t header = rest.substr(0, kMostHeaderBytes).find(kBlankLine);
  if (header == npos && rest.size() >= kMostHeaderBytes) throw FramingError("a message's header does not end");
  if (header == npos) return std::nullopt;
  const std::size_t length = content_length(rest.substr(0, header));
  const std::string_view body = rest.substr(header + kBlankLine.size(), length);
  if (body.size() < length) return std::nullopt;
  start_ += header + kBlankLine.size() + length;
  return body;
}

std::string framed(std::string_view body) {
  return concat({"Content-Length: ", std::to_string(body.size()), "\r\n\r\n", body});
}

}  // namespace argvet
