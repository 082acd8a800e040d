#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "saves/store/records.hpp"

namespace argvet::saves {

/// What an undo, a rewind or a redo has done, for the look that follows it. In a sandbox the store cannot be written,
/// so it is left in the tree for the hook.
struct Receipt {
  struct Reversed {
    Id step = 0;
    Key key;

    static auto fields(auto& self) { return std::tie(self.step, self.key); }
  };

  /// The store's `Totals::swept`, which a file that came with a clone would not know.
  Time proof = 0;
  Step step;
  std::vector<Key> written;
  std::vector<Reversed> reversed;
  /// For a redo, the step that it reverses.
  Id redone = 0;

  static auto fields(auto& self) { return std::tie(self.proof, self.step, self.written, self.reversed, self.redone); }
};

/// A folder that git ignores, so that the same call cannot commit it.
inline constexpr std::string_view kReceiptName = ".argvet-pending";

/// Throws std::system_error.
void leave_receipt(const std::string& folder, const Receipt& receipt);
/// Oldest first. If it `takes` them, the folder is removed.
std::vector<Receipt> receipts_in(const std::string& folder, Time proof, bool takes);

}  // namespace argvet::saves
