#include <algorithm>
#include <array>
#include <string>

#include "paths/glob.hpp"
#include "programs/describe.hpp"
#include "programs/http_request.hpp"

// Programs that make HTTP requests.
namespace argvet {
namespace {

constexpr std::string_view kLocalHosts =
    "localhost|*.localhost|localhost.localdomain|127.*|0.0.0.0|\\[::1\\]|\\[::\\]|*.docker.internal|"
    "host.containers.internal|*.test|localtest.me|*.localtest.me|lvh.me|*.lvh.me|*localhost.localstack.cloud|*.ddev."
    "site";

/// Gathers a call's request.
class RequestBuilder {
 public:
  explicit RequestBuilder(Call& call) : call_(call) {}

  void add_address(const Word& address) { addresses_.add(address); }
  void add_text(const Word& text) { body_.add(text); }
  /// `-` is standard input.
  void add_file(const Word& path) {
    if (path.is("-|.|/dev/stdin")) return add_text(call_.input != nullptr ? *call_.input : call_.unknown_output());
    call_.files.add({Access::upload, path});
    add_text(unknown_word(call_.arena, {.source = Unknown::Source::file, .word = call_.arena.keep(path)}, path.text,
                          path.span));
  }
  /// The file named after the byte at `sign`, up to a `;`.
  void add_file_after(const Word& word, std::size_t sign) {
    add_file(slice(call_.arena, word, sign + 1, word.text.substr(sign + 1).find(';')));
  }

  /// Without `method`, which may be null, it is `with_body` if there is a body, and else GET.
  void finish(const Word* method, std::string_view with_body = "POST", bool uses_socket = false) {
    std::string name(method == nullptr ? (body_.empty() ? "GET" : with_body) : method->known() ? method->text : "");
    std::ranges::transform(name, name.begin(), to_upper);
    call_.request = call_.arena.keep(HttpRequest{call_.arena.keep_text(name), addresses_.items(),
                                                 join(call_.arena, body_.items(), "\n"), uses_socket});
  }

 private:
  Call& call_;
  List<Word> addresses_{call_.arena};
  List<Word> body_{call_.arena};
};

void save_download(Call& call, const Word& path) {
  if (!path.is("-|/dev/stdout")) call.files.add({Access::write, path, false, call.arena.keep(call.unknown_output())});
}

void save_under_remote_names(Call& call, const Word* folder) {
  for (const Word& url : call.args.operands) {
    save_download(call, path_in(call.arena, folder != nullptr ? *folder : call.literal("."), url));
  }
}

}  // namespace

Word host_of(Arena& arena, const Word& address) {
  const std::string text = address.masked('_');
  const std::size_t scheme = text.find("://");
  std::size_t start = scheme != npos && scheme < text.find_first_of("/?") ? scheme + 3 : 0;
  const std::string_view authority = std::string_view(text).substr(0, text.find_first_of("/?#", start));
  if (contains(authority, '@')) start = authority.rfind('@') + 1;
  const std::size_t port = authority.find(':', authority.substr(start).starts_with('[') ? authority.find(']') : start);
  return slice(arena, address, start, std::min(port, authority.size()) - start);
}

Answer is_this_machine(const Word& host) {
  if (!host.has(Part::Kind::unknown)) {
    const bool is_bare_name = host.text.find_first_of(".[") == npos;
    return answer_of(is_bare_name || matches_one_of(lower_case(host.text), kLocalHosts));
  }
  const std::string_view domain = host.parts.back().unknown == nullptr ? host.parts.back().text : "";
  return contains(domain, '.') ? answer_of(matches_one_of(lower_case(domain), kLocalHosts)) : Answer::maybe;
}

void describe_curl(Call& call) {
  RequestBuilder request(call);
  for (const Word& address : call.args.operands) request.add_address(address);
  for (const Option& option : call.args.options) {
    if (option.value == nullptr) continue;
    const Word& value = *option.value;
    if (is_one_of(option.name, "-o|--output")) {
      save_download(call, value);
    } else if (is_one_of(option.name, "-c|--cookie-jar|-D|--dump-header") && !value.is("-")) {
      call.files.add({Access::write, value});
    } else if (option.name == "--url") {
      request.add_address(value);
    } else if (is_one_of(option.name, "-T|--upload-file")) {
      request.add_file(value);
    } else if (is_one_of(option.name, "-F|--form")) {
      const std::size_t sign = value.text.find_first_of("@<");
      sign != npos&& sign > 0 && sign - 1 == value.text.find('=') ? request.add_file_after(value, sign)
                                                                  : request.add_text(value);
    } else if (matches_one_of(option.name, "-d|--data*|--json|--form-string")) {
      const bool names_file = value.text.starts_with('@') && !is_one_of(option.name, "--data-raw|--form-string");
      names_file ? request.add_file_after(value, 0) : request.add_text(value);
    }
  }
  if (call.args.has("-O|--remote-name")) save_under_remote_names(call, call.args.value("--output-dir"));
  request.finish(call.args.value("-X|--request"),
                 call.args.has("-G|--get")           ? "GET"
                 : call.args.has("-T|--upload-file") ? "PUT"
                                                     : "POST",
                 call.args.has("--unix-socket|--abstract-unix-socket"));
}

void describe_wget(Call& call) {
  RequestBuilder request(call);
  for (const Word& address : call.args.operands) request.add_address(address);
  if (const Word* path = call.args.value("--post-file|--body-file")) request.add_file(*path);
  if (const Word* text = call.args.value("--post-data|--body-data")) request.add_text(*text);
  request.finish(call.args.value("--method"));
  if (const Word* path = call.args.value("-O|--output-document")) return save_download(call, *path);
  if (!call.args.has("--spider")) save_under_remote_names(call, call.args.value("-P|--directory-prefix"));
}

/// `[METHOD] ADDRESS [ITEM…]`. An item is a header `name:value`, a query `name==value`, a field `name=value` or
/// `name:=json`, or a file: `@file`, `name@file`, `name=@file`, `name:=@file`.
void describe_httpie(Call& call) {
  const std::span<const Word> operands = call.args.operands;
  if (operands.empty()) return;
  const bool has_method =
      operands.size() > 1 && operands[0].text != "localhost" && std::ranges::all_of(operands[0].text, is_letter);
  RequestBuilder request(call);
  if (!call.args.has("--offline")) request.add_address(operands[has_method ? 1 : 0]);
  for (const Word& item : operands.subspan(has_method ? 2 : 1)) {
    const std::size_t at = item.text.find('@');
    const std::string_view rest = item.text.substr(std::min(item.text.find_first_of(":=@"), item.text.size()));
    if (matches_one_of(rest, "@*|=@*|:=@*")) {
      request.add_file_after(item, at);
    } else if (matches_one_of(rest, "=*|:=*") && !rest.starts_with("==")) {
      request.add_text(item);
    }
  }
  if (const Word* text = call.args.value("--raw")) request.add_text(*text);
  if (call.input != nullptr && !call.args.has("-I|--ignore-stdin")) request.add_text(*call.input);
  request.finish(has_method ? operands.data() : nullptr);
}

/// `gh api` and `glab api`, whose address is a path on the forge.
void describe_forge_api(Call& call) {
  if (call.own_operands().empty()) return;
  RequestBuilder request(call);
  const Word& path = call.own_operands().front();
  const Word* named = call.args.value("--hostname");
  const Word host = named != nullptr ? *named : call.literal(call.name == "gh" ? "api.github.com" : "gitlab.com");
  request.add_address(contains(path.text, "://")
                          ? path
                          : join(call.arena, std::array{host, path}, path.text.starts_with('/') ? "" : "/"));
  for (const Option& option : call.args.options) {
    if (option.value == nullptr) continue;
    const std::size_t sign = option.value->text.find("=@");
    if (option.name == "--input") {
      request.add_file(*option.value);
    } else if (is_one_of(option.name, "-F|--field") && sign != npos && sign == option.value->text.find('=')) {
      request.add_file_after(*option.value, sign + 1);
    } else if (is_one_of(option.name, "-F|--field|-f|--raw-field")) {
      request.add_text(*option.value);
    }
  }
  request.finish(call.args.value("-X|--method"));
}

}  // namespace argvet
