#include "input-service/elements/secret_fields.h"

#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/model/windows.h"

namespace backseat {
namespace {

constexpr size_t kMostSecretFields = 256;
// A shorter one is in too many texts by chance.
constexpr size_t kShortestMasked = 4;

class WindowWithSecrets final : public AccessibleWindow {
 public:
  WindowWithSecrets(std::unique_ptr<AccessibleWindow> window,
                    std::vector<SecretFields::Field> fields)
      : window_(std::move(window)), fields_(std::move(fields)) {}

  absl::StatusOr<std::vector<std::optional<Facts>>> Describe(std::span<const Handle> handles,
                                                             Detail detail,
                                                             Instant deadline) override {
    ASSIGN_OR_RETURN(auto answers, window_->Describe(handles, detail, deadline));
    for (std::optional<Facts>& facts : answers) {
      if (facts) Mask(*facts);
    }
    return answers;
  }

  absl::StatusOr<TextState> ReadText(const Handle& handle, Instant deadline) override {
    ASSIGN_OR_RETURN(TextState state, window_->ReadText(handle, deadline));
    if (std::ranges::count(fields_, handle, &SecretFields::Field::handle) == 0 &&
        !MaskIn(state.text))
      return state;
    return TextState{std::string(CountCharacters(state.text), '*'), state.selection, true};
  }

  std::vector<Handle> Roots() const override { return window_->Roots(); }
  std::vector<DesktopRect> Surfaces() const override { return window_->Surfaces(); }
  TreeQuirks quirks() const override { return window_->quirks(); }
  absl::Status ExpectWalk(Instant deadline) override { return window_->ExpectWalk(deadline); }
  absl::StatusOr<std::vector<Handle>> Ancestors(const Handle& handle, Instant deadline) override {
    return window_->Ancestors(handle, deadline);
  }
  absl::StatusOr<std::optional<std::vector<Handle>>> AskForFocus(Instant deadline) override {
    return window_->AskForFocus(deadline);
  }
  absl::StatusOr<std::optional<Handle>> AskForAddressBar(Instant deadline) override {
    return window_->AskForAddressBar(deadline);
  }
  absl::StatusOr<std::optional<Handle>> ElementAt(const Handle& within, DesktopPoint point,
                                                  Instant deadline) override {
    return window_->ElementAt(within, point, deadline);
  }
  absl::Status Apply(const Handle& handle, const Change& change, Instant deadline) override {
    return window_->Apply(handle, change, deadline);
  }

 private:
  bool IsSecretField(const Facts& facts) const {
    return std::ranges::any_of(fields_, [&](const SecretFields::Field& field) {
      const bool took_its_place = (!field.name.empty() && facts.name == field.name) ||
                                  (field.bounds && facts.bounds == field.bounds);
      return facts.handle == field.handle || (facts.Is(State::kEditable) && took_its_place);
    });
  }

  // Offsets into the text stay right.
  bool MaskIn(std::string& text) const {
    int found = 0;
    for (const SecretFields::Field& field : fields_) {
      const size_t length = CountCharacters(field.secret);
      if (length >= kShortestMasked)
        found += absl::StrReplaceAll({{field.secret, std::string(length, '*')}}, &text);
    }
    return found > 0;
  }

  void Mask(Facts& facts) const {
    if (IsSecretField(facts)) {
      facts.states.Set(State::kPassword);
      facts.holds_secret = !facts.text.empty();
      facts.children.clear();
    }
    MaskIn(facts.description);
    // Firefox names a label after the field in it.
    facts.holds_secret |= MaskIn(facts.name) && facts.children.empty();
    facts.holds_secret |= MaskIn(facts.text);
  }

  const std::unique_ptr<AccessibleWindow> window_;
  const std::vector<SecretFields::Field> fields_;
};

}  // namespace

void SecretFields::Add(const v1::Window& window, const Facts& field, const std::string& secret) {
  const std::scoped_lock lock(mutex_);
  fields_.push_front({window, field.handle, field.name, field.bounds, secret});
  if (fields_.size() > kMostSecretFields) fields_.pop_back();
}

absl::StatusOr<std::unique_ptr<AccessibleWindow>> SecretFields::Open(const v1::Window& window,
                                                                     Instant deadline) {
  ASSIGN_OR_RETURN(std::unique_ptr<AccessibleWindow> opened, apps_->Open(window, deadline));
  std::vector<Field> fields;
  const std::scoped_lock lock(mutex_);
  std::ranges::copy_if(fields_, std::back_inserter(fields),
                       [&](const Field& field) { return SameIdentity(field.window, window); });
  if (fields.empty()) return opened;
  return std::make_unique<WindowWithSecrets>(std::move(opened), std::move(fields));
}

}  // namespace backseat
