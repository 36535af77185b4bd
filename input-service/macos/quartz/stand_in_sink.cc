#include "input-service/macos/quartz/stand_in_sink.h"

#include <algorithm>
#include <array>

#include "input-service/macos/ax/ax_queries.h"
#include "input-service/macos/ax/stand_ins.h"
#include "input-service/macos/quartz/toolkits.h"

namespace backseat::quartz {
namespace {

constexpr Duration kTimeToFind = std::chrono::seconds(2);

bool Begins(const Event& event) {
  const bool is_key = event.kind == Event::Kind::kKeyDown || event.kind == Event::Kind::kKeyTap;
  return event.kind == Event::Kind::kButtonDown ||
         (is_key && !std::holds_alternative<Modifier>(event.key));
}

class StandInSink final : public EventSink {
 public:
  StandInSink(Workbench& bench, const v1::Window& window)
      : bench_(bench), pid_(window.pid()), window_(static_cast<uint32_t>(window.id())) {}

  std::optional<Halt> Vet(std::span<const Event> events, const TargetState& state) override {
    std::vector<Event> real;
    std::ranges::copy_if(events, std::back_inserter(real), std::not_fn(&Event::IsPacing));
    const auto first = std::ranges::find_if(real, Begins);
    const auto presses = std::ranges::count_if(real, Begins);
    const Instant deadline = SystemClock().Now() + kTimeToFind;
    element_.reset();
    bars_ = {};
    bool found = false;
    if (presses == 0) {
      found = FindBars(real, state, deadline);
    } else if (presses == 1 && first + 1 != real.end() && first[1].IsRelease()) {
      element_ =
          first->IsKey() ? FindItem(*first, state, deadline) : FindControl(*first, state, deadline);
      found = element_.has_value();
    }
    return found
               ? std::nullopt
               : std::optional(Halt{v1::REASON_BACKGROUND_UNAVAILABLE, "no element does the same"});
  }

  void Prepare(const TargetState& state) override {
    if (state.quirks.id != 0 && !loan_) loan_ = bench_.focus.Lend(pid_, window_, state);
  }

  // A disabled item answers a press as if it had worked.
  std::optional<Halt> BeginBurst(std::span<const Event>& burst, const TargetState& state,
                                 const HaltCheck& /*must_halt*/) override {
    burst_ = burst;
    const auto first = std::ranges::find_if(burst, Begins);
    if (first == burst.end()) return std::nullopt;
    const bool has_focus = bench_.session.FrontPid() == pid_ || loan_ != nullptr;
    const uint32_t key = ax::KeyWindowOf(bench_.ax, pid_, ax::QuestionDeadline()).value_or(0);
    if (first->IsKey() && !(has_focus && IsPartOf(key, window_, state))) {
      return Halt{v1::REASON_BACKGROUND_UNAVAILABLE,
                  "the app's menus would not act on this window; use auto or foreground delivery"};
    }
    if (element_ && ax::IsEnabled(bench_.ax, *element_, ax::QuestionDeadline()))
      return std::nullopt;
    return Halt{v1::REASON_BACKGROUND_UNAVAILABLE,
                "the element that would do this is disabled, perhaps only in the background; use "
                "auto or foreground delivery"};
  }

  void Send(size_t index) override {
    const Event& event = burst_[index];
    absl::Status status;
    if (event.kind == Event::Kind::kWheel) {
      status = Turn(event);
    } else if (Begins(event) && element_) {
      status = bench_.ax.Perform(*element_, ActionFor(event), ax::QuestionDeadline());
    }
    if (loan_) loan_->NoteInput();
    // A menu that it has opened keeps the app from answering.
    const bool opens_menu = absl::IsDeadlineExceeded(status) && event.button == v1::BUTTON_RIGHT;
    if (status.ok() || opens_menu) return;
    doubt_ = {absl::IsDeadlineExceeded(status) ? v1::REASON_APP_UNRESPONSIVE
                                               : v1::REASON_ACTION_UNAVAILABLE,
              "the app did not confirm it, but may have acted; observe before you try again"};
  }

  void EndBurst() override {}

  std::optional<Halt> TakeDoubt() override { return std::exchange(doubt_, std::nullopt); }

  AppResponse AwaitApp(Duration patience, const HaltCheck& must_halt) override {
    return ax::AwaitAnswer(bench_.ax, pid_, SystemClock().Now() + patience, must_halt)
               ? AppResponse::kCannotTell
               : AppResponse::kUnresponsive;
  }

 private:
  static const char* ActionFor(const Event& press) {
    return press.button == v1::BUTTON_RIGHT ? "AXShowMenu" : "AXPress";
  }

  // The app answers for whichever of its windows is on top there.
  std::vector<Handle> LineAt(const Event& event, const TargetState& state, Instant deadline) const {
    std::vector<Handle> line = ax::LineAt(bench_.ax, pid_, event.point, deadline);
    if (event.modifiers != ModifierSet() || line.empty() ||
        !IsPartOf(bench_.ax.WindowOf(line.front(), deadline).value_or(0), window_, state))
      return {};
    return line;
  }

  std::optional<Handle> FindControl(const Event& press, const TargetState& state,
                                    Instant deadline) const {
    if (press.button > v1::BUTTON_RIGHT) return std::nullopt;
    return ax::ClickedElement(bench_.ax, LineAt(press, state, deadline), ActionFor(press),
                              deadline);
  }

  std::optional<Handle> FindItem(const Event& press, const TargetState& state,
                                 Instant deadline) const {
    const auto* key = std::get_if<char32_t>(&press.key);
    // Electron's items always read as enabled, also where a press does nothing.
    if (key == nullptr || !press.modifiers.Has(Modifier::kCommand) || state.quirks.id != kCocoa ||
        !bench_.session.CanSendFocus() || std::ranges::any_of(state.popups, &Popup::takes_input) ||
        ax::IsFilePanel(bench_.ax, pid_, window_, deadline).value_or(true))
      return std::nullopt;
    return ax::ItemWithShortcut(bench_.ax, pid_, *key, press.modifiers, deadline);
  }

  bool FindBars(std::span<const Event> events, const TargetState& state, Instant deadline) {
    for (const Event& event : events) {
      if (event.kind == Event::Kind::kMove) continue;
      if (event.kind != Event::Kind::kWheel) return false;
      std::optional<ax::ScrollBar>& bar = bars_.at(event.wheel_dy != 0 ? 1 : 0);
      if (!bar)
        bar = ax::ScrollBarFor(bench_.ax, LineAt(event, state, deadline), event.wheel_dy != 0,
                               deadline);
      if (!bar) return false;
    }
    return bars_[0] || bars_[1];
  }

  absl::Status Turn(const Event& notch) const {
    const ax::ScrollBar bar = bars_.at(notch.wheel_dy != 0 ? 1 : 0).value_or(ax::ScrollBar());
    const auto now = bench_.ax.Read(bar.handle, std::array{"AXValue"}, ax::QuestionDeadline());
    if (!now.ok()) return now.status();
    const double value =
        now->Get<double>("AXValue") + ((notch.wheel_dx + notch.wheel_dy) * bar.notch);
    return bench_.ax.Write(bar.handle, "AXValue", std::clamp(value, 0.0, 1.0),
                           ax::QuestionDeadline());
  }

  Workbench& bench_;
  const int32_t pid_;
  const uint32_t window_;
  std::unique_ptr<FocusLender::Share> loan_;
  // Of the step that was vetted last. The second bar is the vertical one.
  std::optional<Handle> element_;
  std::array<std::optional<ax::ScrollBar>, 2> bars_;
  std::span<const Event> burst_;
  std::optional<Halt> doubt_;
};

}  // namespace

std::unique_ptr<EventSink> OpenStandInSink(Workbench& bench, const v1::Window& window) {
  return std::make_unique<StandInSink>(bench, window);
}

}  // namespace backseat::quartz
