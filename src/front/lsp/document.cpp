#include "front/lsp/document.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/text.hpp"
#include "base/uri.hpp"
#include "front/scan/editor_positions.hpp"
#include "front/scan/findings.hpp"
#include "front/scan/formats.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

std::size_t offset_at(const ForeignJson& params, JsonKeys keys, const EditorPositions& positions) {
  const auto number = [&](std::string_view name) {
    const ForeignJson* position = value_at(params, keys);
    const ForeignJson* value = position == nullptr ? nullptr : value_at(*position, {name});
    if (value == nullptr || !value->is_number_unsigned())
      throw std::invalid_argument("a position needs a line and a character");
    return value->get<std::size_t>();
  };
  return positions.offset_of({number("line"), number("character")});
}

Span range_in(const ForeignJson& params, const EditorPositions& positions) {
  const std::size_t start = offset_at(params, {"range", "start"}, positions);
  return {start, std::max(start, offset_at(params, {"range", "end"}, positions))};
}

Json range_of(Span span, const EditorPositions& positions) {
  const auto position = [&](std::size_t offset) {
    const auto [line, character] = positions.position_of(offset);
    return Json{{"line", line}, {"character", character}};
  };
  return {{"start", position(span.start)}, {"end", position(span.end)}};
}

Json diagnostic_of(const Finding& finding, const EditorPositions& positions) {
  constexpr int kError = 1;
  constexpr int kWarning = 2;
  return {{"range", range_of(finding.command.span, positions)},
          {"severity", stops(finding.verdict) ? kError : kWarning},
          {"code", finding.rule},
          {"source", "argvet"},
          {"message", message_of(finding)}};
}

Json version_in(const ForeignJson& params, JsonKeys keys) {
  const ForeignJson* version = value_at(params, keys);
  return version != nullptr && version->is_number_integer() ? Json(version->get<std::int64_t>()) : Json();
}

}  // namespace

Document::Document(const ForeignJson& item)
    : uri_(text_at(item, {"uri"})),
      language_(text_at(item, {"languageId"})),
      text_(text_at(item, {"text"})),
      version_(version_in(item, {"version"})) {}

std::string Document::folder() const {
  const std::string path = path_of_uri(uri_);
  return std::string(path.starts_with('/') ? parent_of(path) : "");
}

void Document::configure(Environment environment, Registry registry) {
  environment_ = std::move(environment);
  registry_ = std::move(registry);
  findings_.reset();
  unpublished_ = true;
}

void Document::change(const ForeignJson& params) {
  findings_.reset();
  unpublished_ = true;
  version_ = version_in(params, {"textDocument", "version"});
  for (const ForeignJson& edit : list_at(params, {"contentChanges"})) {
    const ForeignJson* range = value_at(edit, {"range"});
    const Span span =
        range == nullptr || range->is_null() ? Span{0, text_.size()} : range_in(edit, EditorPositions(text_));
    text_.replace(span.start, span.size(), text_at(edit, {"text"}));
  }
}

FileKind Document::kind() const {
  const FileKind kind = kind_of_file(path_of_uri(uri_), text_);
  return kind != FileKind::other || text_.starts_with("#!") ? kind : kind_of_language(language_);
}

const std::vector<Finding>& Document::findings() {
  if (findings_) return *findings_;
  if (text_.size() <= kMostScannedBytes)
    return findings_.emplace(findings_in_file(text_, kind(), folder(), environment_, registry_));
  return findings_.emplace(
      1, Finding{std::string(Unreadable::kTooLong), Verdict::warn,
                 concat({"A file larger than ", std::to_string(kMostScannedBytes >> 20), " MiB is not checked."}),
                 "Split it."});
}

Json Document::diagnostics() {
  unpublished_ = false;
  const EditorPositions positions(text_);
  Json params = {{"uri", uri_}, {"diagnostics", Json::array()}};
  for (const Finding& finding : findings()) params["diagnostics"].push_back(diagnostic_of(finding, positions));
  if (!version_.is_null()) params["version"] = version_;
  return params;
}

Json Document::hover(const ForeignJson& params, Markup markup) {
  const EditorPositions positions(text_);
  const auto hover =
      hover_at(offset_at(params, {"position"}, positions), text_, kind(), findings(), registry_.limits(), markup);
  if (!hover) return nullptr;
  return {{"contents", {{"kind", markup == Markup::markdown ? "markdown" : "plaintext"}, {"value", hover->text}}},
          {"range", range_of(hover->span, positions)}};
}

Json Document::code_actions(const ForeignJson& params) {
  const EditorPositions positions(text_);
  const Span range = range_in(params, positions);
  const auto only = list_at(params, {"context", "only"});
  Json actions = Json::array();
  if (!only.empty() && std::ranges::none_of(only, [](const auto& kind) { return text_at(kind, {}) == "quickfix"; })) {
    return actions;
  }
  // Editors ask with the cursor, which may be anywhere on the line.
  const std::size_t first_line = positions.position_of(range.start).line;
  const std::size_t last_line = positions.position_of(range.end).line;
  for (const Finding& finding : findings()) {
    const Span span = finding.command.span;
    if (!finding.fix || positions.position_of(span.start).line > last_line ||
        positions.position_of(span.end).line < first_line) {
      continue;
    }
    Json& action = actions.emplace_back(Json{{"title", finding.fix->description},
                                             {"kind", "quickfix"},
                                             {"isPreferred", true},
                                             {"diagnostics", Json::array({diagnostic_of(finding, positions)})}});
    for (const Edit& edit : finding.fix->edits) {
      action["edit"]["changes"][uri_].push_back({{"range", range_of(edit.span, positions)}, {"newText", edit.text}});
    }
  }
  return actions;
}

}  // namespace argvet
