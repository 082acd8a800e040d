#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/request.hpp"
#include "base/save_limits.hpp"
#include "evidence/saved_work.hpp"

namespace argvet::saves {

/// Saves before one tool call. Making one costs nothing, and so does a call that only reads.
class Saver : public SavedWork {
 public:
  /// `conversation` may be empty. `command` gives the text to keep with the save.
  Saver(const Environment& environment, const SaveLimits& limits, std::string conversation,
        std::function<std::string()> command);
  ~Saver() override;

  void prepare(const Footprint& footprint, inventory::Inventory* inventory) override;
  Status of_path(std::string_view path) override;
  Status of_branch(std::string_view top, std::string_view name) override;
  Status of_stash(std::string_view top, std::string_view commit) override;

  /// What was wrong with the store, if anything.
  const std::string& problem() const { return problem_; }

 private:
  struct Made;

  void save(const Footprint& footprint, inventory::Inventory* inventory);
  template <class Ask>
  Status answer(Ask ask);

  const Environment& environment_;
  SaveLimits limits_;
  std::string conversation_;
  std::function<std::string()> command_;
  bool is_prepared_ = false;
  std::unique_ptr<Made> made_;
  std::string problem_;
};

}  // namespace argvet::saves
