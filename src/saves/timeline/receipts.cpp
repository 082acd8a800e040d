#include "saves/timeline/receipts.hpp"

#include "base/text.hpp"
#include "saves/store/packing.hpp"

namespace argvet::saves {

void leave_receipt(const std::string& folder, const Receipt& receipt) {
  std::vector<Receipt> receipts = receipts_in(folder, receipt.proof, false);
  receipts.push_back(receipt);
  write_private_file(concat({folder, "/", kReceiptName, "/.gitignore"}), "*\n");
  write_private_file(concat({folder, "/", kReceiptName, "/receipts"}), packed(receipts));
}

std::vector<Receipt> receipts_in(const std::string& folder, Time proof, bool takes) {
  const std::string path = join(folder, kReceiptName);
  std::vector<Receipt> receipts;
  try {
    receipts = unpacked<std::vector<Receipt>>(bytes_of(path + "/receipts", 64 << 20).value_or(""));
  } catch (const DamagedIndex&) {
    return {};
  }
  std::erase_if(receipts, [&](const Receipt& receipt) { return receipt.proof != proof; });
  if (takes && !receipts.empty()) remove_all(path);
  return receipts;
}

}  // namespace argvet::saves
