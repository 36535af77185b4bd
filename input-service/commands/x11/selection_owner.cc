#include "input-service/commands/x11/selection_owner.h"

#include <vector>

#include "common/x11/owners.h"
#include "common/x11/property.h"

namespace backseat::x11 {
namespace {

// Under the largest request that every server takes, and whole items of any format.
constexpr size_t kPartBytes = size_t{128} << 10U;
constexpr Duration kTransferPatience = std::chrono::seconds(30);
constexpr Duration kLingersAfterRead = std::chrono::seconds(1);

void PutItems(const Connection& x, xcb_window_t to, xcb_atom_t property, xcb_atom_t type,
              const std::vector<uint32_t>& items) {
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, to, property, type, 32,
                      static_cast<uint32_t>(items.size()), items.data());
}

// Returns how many bytes that was.
size_t PutPart(const Connection& x, xcb_window_t to, xcb_atom_t property, const SelectionData& data,
               size_t from) {
  const size_t size = std::min(kPartBytes, data.bytes.size() - from);
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, to, property, data.type, data.format,
                      static_cast<uint32_t>(size * 8 / data.format), data.bytes.data() + from);
  return size;
}

}  // namespace

SelectionOwner::SelectionOwner(std::unique_ptr<Connection> x)
    : x_(std::move(x)),
      clipboard_(x_->Atom("CLIPBOARD")),
      window_(CreateInputWindow(*x_, XCB_EVENT_MASK_PROPERTY_CHANGE)),
      reader_(*x_, [this](const xcb_generic_event_t& event) { Handle(event); }) {}

xcb_window_t SelectionOwner::CurrentOwner() const {
  const auto reply =
      x_->Await(xcb_get_selection_owner_reply, xcb_get_selection_owner(x_->get(), clipboard_));
  return reply ? reply->owner : XCB_NONE;
}

bool SelectionOwner::Own(SelectionContent content) {
  std::unique_lock lock(mutex_);
  if (!Claim(lock, std::nullopt)) return false;
  content_ = std::move(content);
  loan_.reset();
  return true;
}

bool SelectionOwner::Lend(SelectionContent lent, int32_t borrower, SelectionContent saved,
                          xcb_window_t saved_from) {
  std::unique_lock lock(mutex_);
  if (!Claim(lock, saved_from)) return false;
  content_ = std::move(saved);
  loan_ = {std::move(lent), borrower, std::nullopt, std::nullopt};
  return true;
}

bool SelectionOwner::WasAsked() {
  const std::scoped_lock lock(mutex_);
  return loan_ && loan_->asker != XCB_NONE;
}

void SelectionOwner::WakeBorrower() {
  const std::scoped_lock lock(mutex_);
  if (!loan_ || loan_->asker == XCB_NONE) return;
  xcb_client_message_event_t nudge{};
  nudge.response_type = XCB_CLIENT_MESSAGE;
  nudge.format = 32;
  nudge.window = loan_->asker;
  nudge.type = x_->Atom("_BACKSEAT_NUDGE");
  SendEvent(*x_, loan_->asker, nudge);
  xcb_flush(x_->get());
}

std::optional<Instant> SelectionOwner::LastRead() {
  const std::scoped_lock lock(mutex_);
  return loan_ ? loan_->last_read : std::nullopt;
}

void SelectionOwner::EndLoan(Duration linger) {
  std::unique_lock lock(mutex_);
  if (loan_ && linger > Duration::zero()) {
    loan_->lingers_until = SystemClock().Now() + (loan_->last_read ? kLingersAfterRead : linger);
    return;
  }
  loan_.reset();
  // A new claim tells apps to forget what they have read.
  Claim(lock, window_);
}

bool SelectionOwner::Claim(std::unique_lock<std::mutex>& lock,
                           std::optional<xcb_window_t> only_from) {
  // The server tells its time in the event for a change that adds nothing.
  server_time_.reset();
  xcb_change_property(x_->get(), XCB_PROP_MODE_APPEND, window_, XCB_ATOM_WM_NAME, XCB_ATOM_STRING,
                      8, 0, nullptr);
  xcb_flush(x_->get());
  time_told_.wait(lock, [this] { return server_time_.has_value(); });
  // A client that claims after this look has a later time, so the server ignores our claim.
  if (only_from && CurrentOwner() != *only_from) return false;
  owned_since_ = server_time_.value_or(XCB_CURRENT_TIME);
  xcb_set_selection_owner(x_->get(), window_, clipboard_, owned_since_);
  return CurrentOwner() == window_;
}

void SelectionOwner::Handle(const xcb_generic_event_t& event) {
  const std::scoped_lock lock(mutex_);
  const Instant now = SystemClock().Now();
  if (loan_ && loan_->lingers_until && now >= *loan_->lingers_until) loan_.reset();
  std::erase_if(transfers_, [&](const auto& entry) {
    return now - entry.second.last_progress > kTransferPatience;
  });
  if (const auto* request =
          EventReader::As<xcb_selection_request_event_t>(event, XCB_SELECTION_REQUEST)) {
    Answer(*request);
  } else if (const auto* change =
                 EventReader::As<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY)) {
    if (change->window == window_ && change->atom == XCB_ATOM_WM_NAME) {
      server_time_ = change->time;
      time_told_.notify_all();
    } else if (change->state == XCB_PROPERTY_DELETE) {
      SendNextPart(change->window, change->atom);
    }
  } else if (EventReader::As<xcb_selection_clear_event_t>(event, XCB_SELECTION_CLEAR) != nullptr &&
             CurrentOwner() != window_) {
    content_.clear();
  }
}

void SelectionOwner::Answer(const xcb_selection_request_event_t& request) {
  const xcb_window_t to = request.requestor;
  const bool lent = loan_ && Owners(*x_).Of(to).pid == loan_->borrower;
  if (lent) loan_->asker = to;
  // Clients from before ICCCM name no property.
  const xcb_atom_t property = request.property == XCB_ATOM_NONE ? request.target : request.property;
  const bool converted = request.target == x_->Atom("MULTIPLE")
                             ? ConvertEach(to, property, lent)
                             : Convert(to, request.target, property, lent);
  xcb_selection_notify_event_t answer{};
  answer.response_type = XCB_SELECTION_NOTIFY;
  answer.time = request.time;
  answer.requestor = to;
  answer.selection = request.selection;
  answer.target = request.target;
  answer.property = converted ? property : xcb_atom_t{XCB_ATOM_NONE};
  SendEvent(*x_, to, answer);
}

bool SelectionOwner::ConvertEach(xcb_window_t to, xcb_atom_t property, bool lent) {
  const Property asked(*x_, to, property);
  std::vector<uint32_t> pairs(asked.values().begin(), asked.values().end());
  if (pairs.empty()) return false;
  for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
    if (!Convert(to, pairs[i], pairs[i + 1], lent)) pairs[i + 1] = XCB_ATOM_NONE;
  }
  PutItems(*x_, to, property, asked.type(), pairs);
  return true;
}

bool SelectionOwner::Convert(xcb_window_t to, xcb_atom_t target, xcb_atom_t property, bool lent) {
  const SelectionContent& content = lent && loan_ ? loan_->content : content_;
  if (content.empty()) return false;
  if (target == x_->Atom("TARGETS")) {
    std::vector<uint32_t> targets{target, x_->Atom("TIMESTAMP"), x_->Atom("MULTIPLE")};
    for (const auto& [offered, data] : content) targets.push_back(offered);
    PutItems(*x_, to, property, XCB_ATOM_ATOM, targets);
    return true;
  }
  if (target == x_->Atom("TIMESTAMP")) {
    PutItems(*x_, to, property, XCB_ATOM_INTEGER, {owned_since_});
    return true;
  }
  const auto found = content.find(target);
  if (found == content.end()) return false;
  const SelectionData& data = *found->second;
  NoteRead(lent);
  if (data.bytes.size() <= kPartBytes) {
    PutPart(*x_, to, property, data, 0);
    return true;
  }
  const uint32_t events = XCB_EVENT_MASK_PROPERTY_CHANGE;
  xcb_change_window_attributes(x_->get(), to, XCB_CW_EVENT_MASK, &events);
  PutItems(*x_, to, property, x_->Atom("INCR"), {static_cast<uint32_t>(data.bytes.size())});
  transfers_[{to, property}] = {found->second, 0, lent, SystemClock().Now()};
  return true;
}

void SelectionOwner::SendNextPart(xcb_window_t to, xcb_atom_t property) {
  const auto found = transfers_.find({to, property});
  if (found == transfers_.end()) return;
  Transfer& transfer = found->second;
  const size_t size = PutPart(*x_, to, property, *transfer.data, transfer.sent);
  transfer.sent += size;
  transfer.last_progress = SystemClock().Now();
  NoteRead(transfer.lent);
  // An empty part is the last.
  if (size == 0) transfers_.erase(found);
}

void SelectionOwner::NoteRead(bool lent) {
  if (!lent || !loan_) return;
  loan_->last_read = SystemClock().Now();
  if (loan_->lingers_until) loan_->lingers_until = SystemClock().Now() + kLingersAfterRead;
}

}  // namespace backseat::x11
