#include "front/lsp/server.hpp"

#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "front/common/environment.hpp"
#include "front/lsp/document.hpp"
#include "front/lsp/framing.hpp"
#include "policy/configuration.hpp"

namespace argvet {
namespace {

enum class ErrorCode : std::int16_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  not_initialized = -32002,
};

Json capabilities() {
  constexpr int kIncremental = 2;
  return {{"capabilities",
           {{"positionEncoding", "utf-16"},
            {"textDocumentSync", {{"openClose", true}, {"change", kIncremental}, {"save", true}}},
            {"hoverProvider", true},
            {"codeActionProvider", {{"codeActionKinds", Json::array({"quickfix"})}}}}},
          {"serverInfo", {{"name", "argvet"}, {"version", ARGVET_VERSION}}}};
}

/// The first of the client's hover formats that is known. Plain text if it lists none, as the protocol has it.
Markup hover_markup_in(const ForeignJson& params) {
  for (const ForeignJson& format : list_at(params, {"capabilities", "textDocument", "hover", "contentFormat"})) {
    if (text_at(format, {}) == "markdown") return Markup::markdown;
    if (text_at(format, {}) == "plaintext") break;
  }
  return Markup::plain_text;
}

/// Null unless it is a string or a number.
Json id_in(const ForeignJson& message) {
  const ForeignJson* id = value_at(message, {"id"});
  if (id != nullptr && id->is_number_integer()) return id->get<std::int64_t>();
  return id != nullptr && id->is_string() ? Json(text_at(*id, {})) : Json();
}

}  // namespace

class LanguageServer::Session {
 public:
  explicit Session(std::vector<std::string> rule_files) : rule_files_(std::move(rule_files)) {}

  std::string receive(std::string_view bytes) {
    frames_.feed(bytes);
    while (!exit_status_) {
      const auto body = frames_.next();
      if (!body) break;
      handle(ForeignJson::parse(*body, nullptr, false));
    }
    publish();
    return std::exchange(output_, {});
  }

  std::optional<int> exit_status() const { return exit_status_; }

 private:
  enum class Phase : std::uint8_t { starting, serving, shut_down };

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    output_ += framed(dump(message));
  }
  void notify(std::string_view method, Json params) { send({{"method", method}, {"params", std::move(params)}}); }
  void reply(const Json& id, Json result) { send({{"id", id}, {"result", std::move(result)}}); }
  void refuse(const Json& id, ErrorCode code, std::string_view message) {
    send({{"id", id}, {"error", {{"code", static_cast<int>(code)}, {"message", message}}}});
  }
  void warn(std::string_view message) {
    constexpr int kWarning = 2;
    notify("window/showMessage", {{"type", kWarning}, {"message", concat({"argvet: ", message})}});
  }

  void publish() {
    for (auto& [uri, document] : documents_) {
      if (document.unpublished()) notify("textDocument/publishDiagnostics", document.diagnostics());
    }
  }

  void handle(const ForeignJson& message) {
    if (message.is_discarded()) return refuse(nullptr, ErrorCode::parse_error, "The message is not valid JSON.");
    if (message.contains("result") || message.contains("error")) return;
    const Json id = id_in(message);
    const std::string_view method = text_at(message, {"method"});
    if (method.empty() || (id.is_null() && message.contains("id"))) {
      return refuse(id, ErrorCode::invalid_request, "A request needs a method, and a string or an integer as its id.");
    }
    const ForeignJson none;
    const ForeignJson* params = value_at(message, {"params"});
    try {
      if (id.is_null()) return on_notification(method, params != nullptr ? *params : none);
      publish();
      on_request(id, method, params != nullptr ? *params : none);
    } catch (const std::invalid_argument& error) {
      if (id.is_null()) return warn(concat({method, ": ", error.what()}));
      refuse(id, ErrorCode::invalid_params, error.what());
    }
  }

  void on_request(const Json& id, std::string_view method, const ForeignJson& params) {
    if (phase_ == Phase::starting) {
      if (method != "initialize") return refuse(id, ErrorCode::not_initialized, "Send initialize first.");
      phase_ = Phase::serving;
      hover_markup_ = hover_markup_in(params);
      return reply(id, capabilities());
    }
    if (phase_ == Phase::shut_down || method == "initialize") {
      return refuse(id, ErrorCode::invalid_request, "The request comes too late.");
    }
    if (method == "shutdown") {
      phase_ = Phase::shut_down;
      return reply(id, nullptr);
    }
    Document* document = document_in(params);
    if (method == "textDocument/hover") {
      return reply(id, document != nullptr ? document->hover(params, hover_markup_) : Json());
    }
    if (method == "textDocument/codeAction")
      return reply(id, document != nullptr ? document->code_actions(params) : Json());
    refuse(id, ErrorCode::method_not_found, concat({"No such method: ", shortened(method, 100)}));
  }

  void on_notification(std::string_view method, const ForeignJson& params) {
    if (method == "exit") exit_status_ = phase_ == Phase::shut_down ? 0 : 1;
    if (phase_ != Phase::serving) return;
    const std::string uri(text_at(params, {"textDocument", "uri"}));
    Document* document = document_in(params);
    if (method == "textDocument/didOpen" && !uri.empty()) {
      configure(documents_.insert_or_assign(uri, Document(params.at("textDocument"))).first->second);
    } else if (method == "textDocument/didChange" && document != nullptr) {
      document->change(params);
    } else if (method == "textDocument/didClose" && document != nullptr) {
      publish();
      documents_.erase(uri);
      notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", Json::array()}});
    } else if (is_one_of(method,
                         "textDocument/didSave|workspace/didChangeWatchedFiles|workspace/didChangeConfiguration")) {
      for (auto& open : documents_) configure(open.second);
    }
  }

  Document* document_in(const ForeignJson& params) {
    const auto found = documents_.find(text_at(params, {"textDocument", "uri"}));
    return found == documents_.end() ? nullptr : &found->second;
  }

  /// A broken configuration file is left out, and shown once.
  void configure(Document& document) {
    Configuration configuration = load_configuration(process_environment(document.folder()), rule_files_);
    for (const std::string& error : configuration.errors) {
      if (shown_errors_.insert(error).second) warn(error);
    }
    document.configure(process_environment(), std::move(configuration.registry));
  }

  std::vector<std::string> rule_files_;
  Frames frames_;
  std::string output_;
  Phase phase_ = Phase::starting;
  Markup hover_markup_ = Markup::plain_text;
  std::optional<int> exit_status_;
  std::map<std::string, Document, std::less<>> documents_;
  std::set<std::string> shown_errors_;
};

LanguageServer::LanguageServer(std::vector<std::string> rule_files)
    : session_(std::make_unique<Session>(std::move(rule_files))) {}

LanguageServer::~LanguageServer() = default;

std::string LanguageServer::receive(std::string_view bytes) { return session_->receive(bytes); }

std::optional<int> LanguageServer::exit_status() const { return session_->exit_status(); }

}  // namespace argvet
