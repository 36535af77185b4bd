#include "coordinator/journal/receipt_signer.h"

#include "common/base/status_macros.h"
#include "common/state/journal/key_store.h"
#include "common/state/state_layout.h"
#include "coordinator/ops/live_file.h"

namespace backseat {
namespace {

struct KeyFile {
  static absl::StatusOr<KeyFile> Parse(absl::string_view pem, const std::string& file) {
    ASSIGN_OR_RETURN(SigningKey key, ParseSigningKey(pem, file));
    return KeyFile{std::move(key)};
  }

  SigningKey key;
};

}  // namespace

ReceiptSigner::ReceiptSigner(const std::filesystem::path& state_dir, const SigningKey& loaded) {
  const auto file = std::make_shared<LiveFile<KeyFile>>(state_dir / state_layout::kSigningKey,
                                                        "the last good key goes on signing");
  current_ = [file, loaded] {
    const std::shared_ptr<const KeyFile> content = file->Read().content;
    return content ? content->key : loaded;
  };
}

}  // namespace backseat
