#include "saves/timeline/receipts.hpp"

#include <unistd.h>

#include "saves/store/packing.hpp"

namespace argvet::saves {

void leave_receipt(const std::string& folder, const Receipt& receipt) {
  std::vector<Receipt> receipts = receipts_in(folder, receipt.proof, false);
  receipts.push_back(receipt);
  write_private_file(join(folder, kReceiptName), packed(receipts));
}

std::vector<Receipt> receipts_in(const std::string& folder, Time proof, bool takes) {
  const std::string path = join(folder, kReceiptName);
  std::vector<Receipt> receipts;
  try {
    receipts = unpacked<std::vector<Receipt>>(bytes_of(path, 64 << 20).value_or(""));
  } catch (const DamagedIndex&) {
    return {};
  }
  std::erase_if(receipts, [&](const Receipt& receipt) { return receipt.proof != proof; });
  if (takes && !receipts.empty()) unlink(path.c_str());
  return receipts;
}

}  // namespace argvet::saves
