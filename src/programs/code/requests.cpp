#include "programs/code/library.hpp"

// The calls that make an HTTP request. Each becomes the `curl` command that sends the same.
namespace argvet::code {
namespace {

constexpr std::size_t kMostJsonNesting = 8;

/// A record is written as JSON is, but without escapes.
Value as_json(Process& process, const Value& value, std::size_t depth = 0) {
  const auto text = [&](std::string_view sign) { return text_value(process.literal(sign, value.range)); };
  if (value.is_true()) return text("true");
  if (value.kind != Value::Kind::record || depth > kMostJsonNesting) return value;
  std::vector<Value> pieces{text("{")};
  for (const Value& item : value.items) {
    if (is_one_of(item.key, "headers|auth")) continue;
    const std::string_view quote = item.is_text() ? "\"" : "";
    pieces.push_back(text(process.call.arena.join({pieces.size() > 1 ? ", \"" : "\"", item.key, "\": ", quote})));
    pieces.push_back(as_json(process, item, depth + 1));
    pieces.push_back(text(quote));
  }
  pieces.push_back(text("}"));
  return process.joined(pieces, "");
}

/// The body is a named argument, the one at `position`, or the record that stands there.
Value body_of(Process& process, const CallSite& site, std::size_t position) {
  if (const Value* named = site.options.find("json|data|body|content")) return as_json(process, *named);
  if (position < site.arguments.size()) return site.arguments[position];
  return site.options.find("query|force") != nullptr ? as_json(process, site.options) : Value{};
}

Value send(Process& process, const CallSite& site, const Value& method, const Value& address, const Value& body) {
  if (!method.is_text() || !address.is_text() || equal_ignoring_case(method.word.text, "get")) return {};
  const auto word = [&](std::string_view text) { return text_value(process.literal(text, site.range)); };
  std::vector<Value> argv{word("curl"), word("-X"), method, word("--url"), address};
  if (body.is_text()) argv.insert(argv.end(), {word("--data-raw"), body});
  process.launch_argv({.callee = site.callee, .range = site.range}, argv);
  return {};
}

/// `requests.delete(address)`, `Net::HTTP::Delete.new(address)`
Value by_name(Process& process, const CallSite& site) {
  std::string_view name = site.callee;
  if (name.ends_with(".new")) name.remove_suffix(4);
  const Value method = text_value(process.literal(name.substr(name.rfind('.') + 1), site.range));
  return send(process, site, method, site.argument(0, "url"), body_of(process, site, 1));
}

/// `requests.request("DELETE", address)`
Value by_argument(Process& process, const CallSite& site) {
  return send(process, site, site.argument(0, "method"), site.argument(1, "url"), body_of(process, site, npos));
}

/// `fetch(address, {method: "DELETE"})`
Value by_option(Process& process, const CallSite& site) {
  const Value body = body_of(process, site, 1);
  const Value* method = site.options.find("method");
  const Value usual = text_value(process.literal(body.is_text() ? "POST" : "GET", site.range));
  return send(process, site, method != nullptr ? *method : usual, site.argument(0, "url"), body);
}

/// A session has the methods of its module.
Value session(Process& process, const CallSite& site) {
  if (site.options.find("base_url|baseURL|transport|app") != nullptr) return {};
  return name_value(process.language == Language::python ? "requests" : "axios");
}

Value json_text(Process& process, const CallSite& site) {
  if (site.arguments.empty()) return as_json(process, site.options);
  return site.arguments.front().is_text() ? site.arguments.front() : Value{};
}

Value address(Process& /*process*/, const CallSite& site) {
  return site.arguments.size() == 1 ? site.arguments[0] : Value{};
}

constexpr std::string_view kMethods = "delete|post|put|patch";

constexpr Function kRequests[] = {
    {Language::python, "requests|httpx", kMethods, by_name},
    {Language::python, "requests|httpx", "request", by_argument},
    {Language::python, "requests|httpx|aiohttp", "Session|session|Client|AsyncClient|ClientSession", session},
    {Language::python, "urllib.request", "Request", by_option},
    {Language::javascript, "", "fetch|node-fetch|axios|got|ky", by_option},
    {Language::javascript, "axios|got|ky", kMethods, by_name},
    {Language::javascript, "axios", "request", by_option},
    {Language::javascript, "axios", "create", session},
    {Language::ruby, "HTTParty|Faraday|RestClient|HTTP|Net.HTTP", kMethods, by_name},
    {Language::ruby, "Net.HTTP.Delete", "new", by_name},
};

constexpr Function kRequestHelpers[] = {
    {Language::python, "json", "dumps", json_text}, {Language::javascript, "JSON", "stringify", json_text},
    {Language::javascript, "", "URL", address},     {Language::ruby, "JSON", "generate|dump", json_text},
    {Language::ruby, "", "URI", address},           {Language::ruby, "URI", "parse", address},
};

}  // namespace

std::span<const Function> requests() { return kRequests; }
std::span<const Function> request_helpers() { return kRequestHelpers; }

}  // namespace argvet::code
