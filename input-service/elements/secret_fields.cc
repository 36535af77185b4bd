#include "input-service/elements/secret_fields.h"

#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/model/windows.h"
#include "common/os/files.h"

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
    const auto is_it = [&](const SecretFields::Field& field) {
      return field.place.handle() == handle;
    };
    if (std::ranges::none_of(fields_, is_it) && !MaskIn(state.text)) return state;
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
      const auto& place = field.place;
      const bool took_its_place =
          (!place.name().empty() && facts.name == place.name()) ||
          (place.has_bounds() && facts.bounds == DesktopRect::From(place.bounds()));
      return facts.handle == place.handle() || (facts.Is(State::kEditable) && took_its_place);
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
    const bool app_hides = facts.Is(State::kPassword);
    if (IsSecretField(facts)) {
      facts.states.Set(State::kPassword);
      facts.holds_secret = !facts.text.empty();
      facts.children.clear();
    }
    MaskIn(facts.description);
    // Firefox names a label after the text of the field in it.
    for (const SecretFields::Field& field : fields_) {
      const std::string& name = field.place.name();
      if (!name.empty() && facts.native_role == "label" && facts.name.starts_with(name + " "))
        facts.name = name;
    }
    facts.holds_secret |= MaskIn(facts.name) && facts.children.empty();
    facts.holds_secret |= MaskIn(facts.text);
    facts.shows_secret = facts.holds_secret && !app_hides;
  }

  const std::unique_ptr<AccessibleWindow> window_;
  const std::vector<SecretFields::Field> fields_;
};

}  // namespace

SecretFields::SecretFields(std::unique_ptr<Accessibility> apps, std::filesystem::path file)
    : apps_(std::move(apps)), file_(std::move(file)) {
  ipc::v1::SecretFields kept;
  if (!kept.ParseFromString(ReadFile(file_).value_or(""))) return;
  for (const auto& place : kept.fields()) fields_.push_back({place, ""});
}

void SecretFields::Add(const v1::Window& window, const Facts& field, const std::string& secret) {
  Field added{.secret = secret};
  v1::Window& identity = *added.place.mutable_window() = window;
  identity.clear_title();
  added.place.set_handle(field.handle);
  added.place.set_name(field.name);
  if (field.bounds) *added.place.mutable_bounds() = field.bounds->ToProto();
  const std::scoped_lock lock(mutex_);
  fields_.push_front(std::move(added));
  if (fields_.size() > kMostSecretFields) fields_.pop_back();
  ipc::v1::SecretFields kept;
  for (const Field& each : fields_) *kept.add_fields() = each.place;
  if (!file_.empty())
    ReplaceFile(file_, kept.SerializeAsString(), Survives::kProcessCrash).IgnoreError();
}

bool SecretFields::HasAny(const v1::Window& window) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(
      fields_, [&](const Field& field) { return SameIdentity(field.place.window(), window); });
}

absl::StatusOr<std::unique_ptr<AccessibleWindow>> SecretFields::Open(const v1::Window& window,
                                                                     Instant deadline) {
  ASSIGN_OR_RETURN(std::unique_ptr<AccessibleWindow> opened, apps_->Open(window, deadline));
  std::vector<Field> fields;
  const std::scoped_lock lock(mutex_);
  std::ranges::copy_if(fields_, std::back_inserter(fields), [&](const Field& field) {
    return SameIdentity(field.place.window(), window);
  });
  if (fields.empty()) return opened;
  return std::make_unique<WindowWithSecrets>(std::move(opened), std::move(fields));
}

}  // namespace backseat
