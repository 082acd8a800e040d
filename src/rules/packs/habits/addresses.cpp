#include "rules/packs/habits/addresses.hpp"

#include <algorithm>
#include <optional>

#include "base/text.hpp"

namespace argvet {
namespace {

constexpr std::size_t kLongestAuthority = 300;
constexpr std::string_view kDomains =
    "com|net|org|edu|gov|io|dev|app|ai|co|cloud|internal|local|localhost|localdomain|lan|corp|home|svc|test|example|"
    "invalid";

bool is_host_char(char c) { return is_name_char(c) || c == '-' || c == '.'; }

bool is_ipv4(std::string_view host) {
  return std::ranges::count(host, '.') == 3 && host.find_first_not_of("0123456789.") == npos;
}

bool is_ipv6(std::string_view host) {
  return host.starts_with('[') && std::ranges::count(host, ':') >= 2 &&
         host.find_first_not_of("[]:.0123456789abcdefABCDEF") == npos;
}

/// Whether a number that ends at `end` goes on as a word or a version.
bool goes_on(std::string_view text, std::size_t end) {
  const std::string_view rest = text.substr(end, 2);
  return !rest.empty() && (is_name_char(rest[0]) || (rest.size() == 2 && rest[0] == '.' && is_digit(rest[1])));
}

/// The host at the end of `text`.
std::string_view last_host(std::string_view text) {
  if (text.ends_with(']')) return text.substr(std::min(text.rfind('['), text.size()));
  std::size_t start = text.size();
  while (start > 0 && is_host_char(text[start - 1])) --start;
  return text.substr(start);
}

bool ends_in_authority(std::string_view text) {
  const std::size_t scheme = text.rfind("://");
  return scheme != npos && text.find_first_of("/?# \t\n'\"", scheme + 3) == npos;
}

/// What the host at the end of `before` is, if it is one.
std::optional<Address::Form> form_of(std::string_view before, std::string_view host) {
  if (host.starts_with('[') && !is_ipv6(host)) return std::nullopt;
  if (ends_in_authority(before)) return Address::Form::url;
  before.remove_suffix(host.size());
  // After a slash it is a file or an image, and after a colon one field of several.
  const bool stands_alone =
      before.empty() || contains("=,@ \t\n'\"(", before.back()) || before.ends_with("tcp:") || before.ends_with("TCP:");
  if (host.empty() || !stands_alone) return std::nullopt;
  if (host == "localhost" || is_ipv4(host) || is_ipv6(host)) return Address::Form::machine;
  if (!is_name_char(host.front()) || std::ranges::none_of(host, is_letter)) return std::nullopt;
  const std::size_t dot = host.rfind('.');
  return dot != npos && is_one_of(host.substr(dot + 1), kDomains) ? Address::Form::domain : Address::Form::name;
}

std::optional<Address> address_at(std::string_view text, std::size_t colon) {
  const std::size_t end = std::min(text.find_first_not_of("0123456789", colon + 1), text.size());
  const std::string_view port = text.substr(colon + 1, end - colon - 1);
  const std::int64_t number = parse_integer(port).value_or(0);
  if (number == 0 || number > UINT16_MAX || port.starts_with('0') || goes_on(text, end)) return std::nullopt;
  // Further fields, a password, a range, or digits that the line does not fix.
  if (end < text.size() && contains(":@-$`*[", text[end])) return std::nullopt;

  const std::size_t start = colon - std::min(colon, kLongestAuthority);
  const std::string_view before = text.substr(start, colon - start);
  const std::string_view host = last_host(before);
  const std::optional<Address::Form> form = form_of(before, host);
  if (!form || (text.substr(end).starts_with(']') && contains(before, "://["))) return std::nullopt;
  return Address{*form, host, port, static_cast<std::uint16_t>(number)};
}

}  // namespace

std::vector<Address> addresses_in(std::string_view text) {
  std::vector<Address> addresses;
  for (std::size_t colon = text.find(':'); colon != npos; colon = text.find(':', colon + 1)) {
    if (const std::optional<Address> address = address_at(text, colon)) addresses.push_back(*address);
  }
  return addresses;
}

std::size_t find_number(std::string_view text, std::string_view digits, std::size_t start) {
  for (std::size_t at = text.find(digits, start); at != npos; at = text.find(digits, at + 1)) {
    const bool is_fraction = at >= 2 && text[at - 1] == '.' && is_digit(text[at - 2]);
    if ((at == 0 || !is_name_char(text[at - 1])) && !is_fraction && !goes_on(text, at + digits.size())) return at;
  }
  return npos;
}

}  // namespace argvet
