#include "input-service/x11/clipboard/clipboard_switch.h"

#include <xcb/xfixes.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "common/x11/property.h"
#include "input-service/commands/clipboard.h"
#include "input-service/x11/clipboard/clipboard_heir.h"
#include "input-service/x11/screen_queries.h"

namespace backseat::x11 {
namespace {

// A clipboard manager that takes over what was copied does so within this time.
constexpr Duration kRelayDelay = std::chrono::seconds(1);
constexpr uint32_t kOldestClaimMillis = 10'000;
// The formats and the text. A page's paste asks for the formats many times before it reads.
constexpr int kRequestsOfGlance = 2;
constexpr size_t kReportsKept = 1024;

Instant Now() { return SystemClock().Now(); }

}  // namespace

ClipboardSwitch::ClipboardSwitch(std::unique_ptr<Connection> x)
    : apps(*x),
      x_(std::move(x)),
      owner_event_(xcb_get_extension_data(x_->get(), &xcb_xfixes_id)->first_event +
                   XCB_XFIXES_SELECTION_NOTIFY),
      owner_(*x_),
      input_(*x_) {
  for (const xcb_atom_t selection : {x_->Atom("CLIPBOARD"), xcb_atom_t{XCB_ATOM_PRIMARY}}) {
    xcb_xfixes_select_selection_input(x_->get(), window(), selection,
                                      XCB_XFIXES_SELECTION_EVENT_MASK_SET_SELECTION_OWNER |
                                          XCB_XFIXES_SELECTION_EVENT_MASK_SELECTION_WINDOW_DESTROY |
                                          XCB_XFIXES_SELECTION_EVENT_MASK_SELECTION_CLIENT_CLOSE);
  }
  NoteClipboardOwner(OwnerOf(*x_, x_->Atom("CLIPBOARD")), XCB_CURRENT_TIME);
  NotePrimaryOwner(OwnerOf(*x_, XCB_ATOM_PRIMARY), /*by_request=*/false);
  reader_.emplace(*x_, [this](const xcb_generic_event_t& event) { Handle(event); });
}

ClipboardSwitch::Lock ClipboardSwitch::Sync() {
  Lock lock(mutex_);
  // The event for a change that adds nothing comes after all earlier ones, and tells the time.
  const uint64_t mine = ++syncs_asked_;
  xcb_change_property(x_->get(), XCB_PROP_MODE_APPEND, window(), XCB_ATOM_WM_NAME, XCB_ATOM_STRING,
                      8, 0, nullptr);
  xcb_flush(x_->get());
  synced_.wait(lock, [&] { return syncs_done_ >= mine; });
  return lock;
}

ClipboardSwitch::OwnCopy* ClipboardSwitch::OwnCopyOf(const std::string& caller) {
  std::erase_if(own_copies_, [&](const auto& entry) {
    const Instant used_at = entry.second.used_at;
    return desktop.copied_at > used_at && Now() - used_at > kOwnCopyLasts;
  });
  const auto found = own_copies_.find(caller);
  return found == own_copies_.end() ? nullptr : &found->second;
}

void ClipboardSwitch::SetOwnCopy(const std::string& caller,
                                 std::optional<absl::StatusOr<SelectionContent>> copy) {
  own_copies_.erase(caller);
  if (copy) own_copies_[caller] = {*std::move(copy), Now()};
  turns.EndLoans(caller);
}

const void* ClipboardSwitch::ViewOf(const ClipboardTurns::Turn* turn) {
  if (turn == nullptr) return &desktop;
  if (turn->loan) return turn->loan->text.empty() ? nullptr : turn->loan.get();
  if (const OwnCopy* own = OwnCopyOf(turn->rights.caller())) return own;
  const bool is_empty = clipboard.window == XCB_NONE || (desktop.saved_at && desktop.saved.empty());
  const bool may_be_secret = desktop.source != XCB_NONE && !desktop.inspected;
  return is_empty || (!may_be_secret && MayPaste(desktop.origin, turn->rights)) ? &desktop
                                                                                : nullptr;
}

const void* ClipboardSwitch::ViewOfApp(AppKey app) {
  const ClipboardTurns::Turn* turn = turns.Paster(app, Now());
  const void* view = ViewOf(turn);
  return view != &desktop && Now() < turn->nobody_pastes_until ? nullptr : view;
}

bool ClipboardSwitch::NeedsOwnView(const ClipboardTurns::Turn& turn) {
  return ViewOf(&turn) != &desktop;
}

void ClipboardSwitch::NoteStep(AppKey app, const ipc::v1::Batch& request, const ClipboardUse& use) {
  turns.ForgetIf(AppKeys::HasEnded, Now());
  turns.NoteStep(app, request, use, OwnCopyOf(request.clipboard().caller()) != nullptr, Now());
  if (use.pastes) NotePasteKey(app);
  input_.Listen(true);
}

void ClipboardSwitch::PublishOwing() {
  std::vector<AppKey> owing = turns.Owing(Now());
  if (owing == owing_) return;
  owing_ = std::move(owing);
  SetOwing(*x_, window(), owing_);
}

bool ClipboardSwitch::Claim() {
  // As early a time as can be: an app claims with the time of the key that made it copy, and would
  // lose to a later one. Qt ignores the loss of the clipboard at the very time of its own claim.
  xcb_timestamp_t time = server_time_;
  if (clipboard.time != XCB_CURRENT_TIME) {
    const auto age = static_cast<int32_t>(server_time_ - clipboard.time);
    time = age > static_cast<int32_t>(kOldestClaimMillis) || age < -1000
               ? server_time_ - kOldestClaimMillis
               : clipboard.time + 1;
    // The server's clock may move in steps of some milliseconds.
    if (age < 1) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return ClaimAt(time);
}

bool ClipboardSwitch::ClaimAsProxy() {
  const Owner from = clipboard;
  if (IsOurs() || intruder || desktop.contested || from.time == XCB_CURRENT_TIME ||
      !OutlastsLoss(*x_, from.window) || !WatchWindow(*x_, from.window)) {
    return false;
  }
  // It would paste without asking.
  const ClipboardTurns::Turn* turn = turns.Paster(from.app, Now());
  if (turn != nullptr && turn->MayYetPaste(Now()) && StaysNamedOwner(*x_, from.window))
    return false;
  desktop.source = from.window;
  source_time_ = from.time;
  if (!ClaimAt(from.time)) desktop.source = XCB_NONE;
  return IsOurs();
}

void ClipboardSwitch::DropSource() {
  if (desktop.source == XCB_NONE) return;
  xcb_selection_clear_event_t loss{};
  loss.response_type = XCB_SELECTION_CLEAR;
  // It does not count against a later copy.
  loss.time = source_time_ + 1;
  loss.owner = std::exchange(desktop.source, XCB_NONE);
  loss.selection = x_->Atom("CLIPBOARD");
  SendEvent(*x_, loss.owner, loss);
  xcb_flush(x_->get());
}

bool ClipboardSwitch::ClaimAt(xcb_timestamp_t time) {
  SetOrigin(*x_, window(), desktop.origin.apps);
  if (!owner_.Claim(time, desktop.source)) return false;
  clipboard = {.window = window(), .claims = clipboard.claims, .time = time, .since = Now()};
  served_.clear();
  return true;
}

bool ClipboardSwitch::Refresh(AppKey app) {
  const bool is_stale = std::ranges::any_of(served_, [&](const auto& entry) {
    const auto& [asker, served] = entry;
    return (app == kEveryApp || asker == app) && served.view != ViewOfApp(asker);
  });
  return is_stale && IsOurs() && Claim();
}

void ClipboardSwitch::Nudge(AppKey app) {
  const auto served = served_.find(app);
  if (served == served_.end()) return;
  xcb_client_message_event_t nudge{};
  nudge.response_type = XCB_CLIENT_MESSAGE;
  nudge.format = 32;
  nudge.window = served->second.asker;
  nudge.type = x_->Atom("_BACKSEAT_NUDGE");
  SendEvent(*x_, nudge.window, nudge);
  xcb_flush(x_->get());
}

uint32_t ClipboardSwitch::AskForEcho(AppKey app) {
  const auto served = served_.find(app);
  if (served == served_.end()) return last_echo_;
  xcb_selection_request_event_t request{};
  request.response_type = XCB_SELECTION_REQUEST;
  // The answer repeats it.
  request.time = ++echoes_asked_;
  request.owner = served->second.asker;
  request.requestor = window();
  request.selection = x_->Atom("_BACKSEAT_ECHO");
  request.target = x_->Atom("TIMESTAMP");
  SendEvent(*x_, request.owner, request);
  xcb_flush(x_->get());
  return echoes_asked_;
}

void ClipboardSwitch::Report(const std::string& dispatch_id, const std::string& message) {
  if (std::ranges::count(reports_, std::pair(dispatch_id, message)) > 0) return;
  reports_.emplace_back(dispatch_id, message);
  if (reports_.size() > kReportsKept) reports_.pop_front();
}

std::vector<v1::Disturbance> ClipboardSwitch::Reports(const std::string& dispatch_id) const {
  std::vector<v1::Disturbance> disturbances;
  for (const auto& [id, message] : reports_) {
    if (id != dispatch_id) continue;
    disturbances.emplace_back().set_kind(v1::DISTURBANCE_KIND_SELECTION_TAKEN);
    disturbances.back().set_message(message);
  }
  return disturbances;
}

void ClipboardSwitch::Handle(const xcb_generic_event_t& event) {
  const Lock lock(mutex_);
  if (const auto* request = As<xcb_selection_request_event_t>(event, XCB_SELECTION_REQUEST)) {
    Answer(*request);
  } else if (const auto* echo = As<xcb_selection_notify_event_t>(event, XCB_SELECTION_NOTIFY)) {
    last_echo_ = std::max(last_echo_, echo->time);
  } else if (const auto* change = As<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY)) {
    if (change->window == window() && change->atom == XCB_ATOM_WM_NAME) {
      server_time_ = change->time;
      ++syncs_done_;
      synced_.notify_all();
    }
    owner_.Continue(*change);
  } else if (const auto* gone = As<xcb_destroy_notify_event_t>(event, XCB_DESTROY_NOTIFY)) {
    if (gone->window != desktop.source) return;
    desktop.source = XCB_NONE;
    // As it would have been without us. The time spares a later copy.
    if (IsOurs())
      xcb_set_selection_owner(x_->get(), XCB_NONE, x_->Atom("CLIPBOARD"), clipboard.time);
  } else if (event.response_type == owner_event_) {
    const auto& news = reinterpret_cast<const xcb_xfixes_selection_notify_event_t&>(event);
    const bool by_request = news.subtype == XCB_XFIXES_SELECTION_EVENT_SET_SELECTION_OWNER;
    const xcb_window_t owner = by_request ? news.owner : xcb_window_t{XCB_NONE};
    if (news.selection == XCB_ATOM_PRIMARY) {
      NotePrimaryOwner(owner, by_request);
    } else {
      server_time_ = news.timestamp;
      const bool is_ours = owner_.IsOwnClaim(event, news.selection_timestamp);
      NoteClipboardOwner(is_ours ? window() : owner, news.selection_timestamp);
      changed.notify_all();
    }
  } else if (const auto input = input_.Read(event); input && on_seat.empty()) {
    NoteInput(*input);
  }
}

void ClipboardSwitch::Answer(const xcb_selection_request_event_t& request) {
  const AppKeys::App asker = apps.Of(request.requestor);
  const AppKey app = asker.key;
  const ClipboardTurns::Turn* turn = turns.Paster(app, Now());
  // The keeper asks a source through us.
  const void* view = app == apps.Of(window()).key ? &desktop : ViewOfApp(app);
  Served& served = served_[app];
  served = {view, request.requestor, served.requests + 1};
  SelectionOwner::Offer offer{.content = {}};
  std::shared_ptr<ClipboardTurns::Loan> loan;
  if (view == &desktop || view == nullptr) {
    offer = {.content = desktop.saved, .source = desktop.source, .is_withheld = view == nullptr};
  } else if (turn->loan) {
    loan = turn->loan;
    offer.content = ContentOf(*x_, loan->text);
  } else if (OwnCopy* own = OwnCopyOf(turn->rights.caller())) {
    own->used_at = Now();
    offer.content = own->content.value_or(SelectionContent());
  }
  if (!asker.glances || served.requests > kRequestsOfGlance) {
    offer.on_read = [this, app, loan] {
      if (loan) loan->last_read = Now();
      turns.NoteRead(app, Now());
      PublishOwing();
    };
  }
  owner_.Answer(request, offer);
}

void ClipboardSwitch::NotePasteKey(AppKey app) {
  for (auto& [asker, served] : served_) {
    if (asker == app || app == kEveryApp) served.requests = 0;
  }
}

// A browser keeps what it has pasted until the next claim, and gives up a paste that a claim
// overtakes. So it is made to forget at the person's first input, and not only at their paste key.
bool ClipboardSwitch::KeepsCallersPaste(const AppKeys::App& app) {
  const auto served = served_.find(app.key);
  const ClipboardTurns::Turn* turn = turns.Paster(app.key, Now());
  return app.glances && IsOurs() && served != served_.end() && served->second.view != &desktop &&
         served->second.requests > kRequestsOfGlance && turn != nullptr && !turn->IsPressing() &&
         Now() >= turn->acted && !turn->ExpectsPaste(Now());
}

void ClipboardSwitch::NoteInput(const PersonsInputReader::Input& input) {
  const AppKeys::App touched = apps.Of(input.window);
  const AppKey app = touched.key;
  // An app that has the primary selection changes it without a word.
  if (app == primary.app) primary_author.clear();
  if (input.kind == PersonsInput::kPasteKeys) NotePasteKey(app);
  turns.NoteInput(app, input.kind, Now());
  server_time_ = input.time;
  if (!Refresh(app) && KeepsCallersPaste(touched)) Claim();
  turns.ForgetIf(AppKeys::HasEnded, Now());
  input_.Listen(!turns.empty() || !primary_author.empty());
}

bool ClipboardSwitch::IsRelay(xcb_window_t window) const {
  const Property origin(*x_, window, kOriginProperty);
  const xcb_window_t manager = OwnerOf(*x_, x_->Atom("CLIPBOARD_MANAGER"));
  return origin.exists() || (manager != XCB_NONE && x_->ClientOf(manager) == x_->ClientOf(window));
}

void ClipboardSwitch::NoteClipboardOwner(xcb_window_t owner, xcb_timestamp_t time) {
  if (owner == window()) {
    if (IsOurs()) return;
    // The owner claimed a second time, just before ClaimAsProxy.
    if (!intruder && time == source_time_ && time == clipboard.time)
      desktop.source = clipboard.window;
    clipboard = {owner, kEveryApp, clipboard.claims, time, Now()};
    return;
  }
  const bool was_ours = IsOurs();
  if (was_ours && owner != XCB_NONE && owner == HeirOf(*x_, window())) {
    // It stood in while this process was suspended.
    clipboard.window = owner;
    clipboard.time = time;
    if (Claim()) return;
  }
  // What it had is gone with its new copy.
  if (owner == desktop.source) desktop.source = XCB_NONE;
  const bool at_once = Now() - clipboard.since < kRelayDelay;
  clipboard = {owner, kEveryApp, clipboard.claims + 1, time, Now()};
  served_.clear();
  Desktop next{.id = desktop.id + 1, .origin = {}, .copied_at = Now()};
  if (owner == XCB_NONE) {
    if (intruder) return;
    // A clipboard manager may yet bring the content back.
    next.origin.apps = desktop.origin.apps;
    next.inspected = true;
    next.saved_at = Now();
    DropSource();
    desktop = std::move(next);
    return;
  }
  clipboard.app = apps.Of(owner).key;
  next.origin.apps = OriginOf(*x_, owner);
  if (IsRelay(owner)) {
    if (intruder) return;
    if (at_once) {
      next.origin = desktop.origin;
      next.copied_at = desktop.copied_at;
      next.contested = was_ours;
    } else if (!desktop.origin.apps.empty() && !Property(*x_, owner, kOriginProperty).exists()) {
      // It may have taken over from an app that quit.
      next.origin.apps = {desktop.origin.apps.front()};
    }
  } else if (const ClipboardTurns::Turn* turn = turns.TakeCopier(clipboard.app, Now())) {
    if (!turn->shares_copies) {
      intruder = {turn->rights, turn->dispatch_id, std::move(next.origin.apps)};
      return;
    }
    next.origin.author = turn->rights.caller();
    SetOwnCopy(next.origin.author, std::nullopt);
  }
  if (intruder) SetOwnCopy(std::exchange(intruder, {})->rights.caller(), ClipboardOvertaken());
  DropSource();
  desktop = std::move(next);
}

void ClipboardSwitch::NotePrimaryOwner(xcb_window_t owner, bool by_request) {
  const bool was_persons = primary.window != XCB_NONE && primary_author.empty();
  // One that is given up is as a rule given up by its owner.
  const AppKey app = owner == XCB_NONE ? primary.app : apps.Of(owner).key;
  const ClipboardTurns::Turn* turn = by_request ? turns.Selector(app, Now()) : nullptr;
  if (turn != nullptr && was_persons && !turn->shares_copies) {
    Report(turn->dispatch_id,
           "the app replaced the person's primary selection, which a middle click pastes");
  }
  primary = {owner, app, primary.claims + 1, XCB_CURRENT_TIME, Now()};
  primary_author = turn != nullptr && owner != XCB_NONE ? turn->rights.caller() : "";
}

}  // namespace backseat::x11
