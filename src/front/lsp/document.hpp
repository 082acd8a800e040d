#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json/lookup.hpp"
#include "base/request.hpp"
#include "engine/report.hpp"
#include "front/common/json.hpp"
#include "front/lsp/hover.hpp"
#include "front/scan/file_kind.hpp"
#include "rules/registry.hpp"

namespace argvet {

/// A file that is open in the editor. Its methods take and give the protocol's objects, and throw
/// std::invalid_argument for one that lacks a field.
class Document {
 public:
  /// `item` is a TextDocumentItem.
  explicit Document(const ForeignJson& item);

  /// The folder whose configuration applies. Empty if it is no file.
  std::string folder() const;
  void configure(Environment environment, Registry registry);
  void change(const ForeignJson& params);

  /// Whether it has changed since the last `diagnostics`.
  bool unpublished() const { return unpublished_; }
  Json diagnostics();
  Json hover(const ForeignJson& params, Markup markup);
  Json code_actions(const ForeignJson& params);

 private:
  FileKind kind() const;
  const std::vector<Finding>& findings();

  std::string uri_;
  std::string language_;
  std::string text_;
  Json version_;
  Environment environment_;
  Registry registry_;
  std::optional<std::vector<Finding>> findings_;
  bool unpublished_ = true;
};

}  // namespace argvet
