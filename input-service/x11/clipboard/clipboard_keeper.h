#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "input-service/x11/clipboard/clipboard_heir.h"
#include "input-service/x11/clipboard/clipboard_switch.h"
#include "input-service/x11/clipboard/selection_reader.h"

namespace backseat::x11 {

// The part that waits for apps: saves the desktop's content, takes the clipboard over, and undoes a
// background copy. It does so when told, and on its own thread whenever the owner changes while an
// app may still act for a caller. Thread-safe; its errors are those of Clipboard.
class ClipboardKeeper {
 public:
  ClipboardKeeper(ClipboardSwitch& board, std::unique_ptr<Connection> reading);
  ~ClipboardKeeper();

  // Starts to save the content, and waits for that only as long as nobody would notice.
  void SaveInPassing(const HaltCheck& must_halt);
  // Undoes a background copy, if there is one.
  absl::Status Settle(const HaltCheck& must_halt);
  // A password manager clears the clipboard by copying an empty secret. Content that may not be
  // kept for this caller, and has no length, is replaced by a clipboard that is plainly empty.
  absl::Status DropIfEmpty(const ipc::v1::ClipboardRights& rights, const HaltCheck& must_halt);
  // Settles, and saves every format.
  absl::Status Save(const ipc::v1::ClipboardRights& rights, const HaltCheck& must_halt);
  // Saves, and makes the clipboard ours.
  absl::Status Hold(const ipc::v1::ClipboardRights& rights, const HaltCheck& must_halt);
  // Makes this the desktop's content, and the caller's.
  absl::Status Replace(SelectionContent content, const std::string& caller,
                       const HaltCheck& must_halt);
  // The first text format of the caller's own copy, or else of the desktop's content.
  absl::StatusOr<std::optional<std::string>> ReadText(const ipc::v1::ClipboardRights& rights,
                                                      const HaltCheck& must_halt);

 private:
  using Rights = std::vector<ipc::v1::ClipboardRights>;

  // Runs `work` in a turn at the reader, after any background copy is undone, and again if another
  // app claimed the clipboard meanwhile.
  absl::Status InTurn(const HaltCheck& must_halt, const std::function<absl::Status()>& work);
  // The same for work that needs the owner. One that has failed to answer is not waited for again.
  absl::Status WithOwner(const HaltCheck& must_halt, const std::function<absl::Status()>& work);
  // Returns `status`, that of asking the owner for this target.
  absl::Status NoteAnswer(uint64_t claims, xcb_atom_t target, absl::Status status);
  absl::Status UndoCopy(const HaltCheck& must_halt);
  absl::Status SaveNow(const Rights& callers, Duration fresh_for, const HaltCheck& must_halt);
  absl::Status TakeOver(const HaltCheck& must_halt);
  // Whether the clipboard is ours now, with its content left in the app that copied.
  bool Proxy(uint64_t claims);
  // Of the desktop's content. `claims` here and below names the owner that is meant: ABORTED once
  // there is another.
  absl::StatusOr<std::vector<xcb_atom_t>> Inspect(uint64_t claims, const HaltCheck& must_halt);
  absl::Status Clear(uint64_t claims);
  // After an error `content` has the formats before it.
  absl::Status ReadFormats(std::vector<xcb_atom_t> targets, uint64_t claims,
                           SelectionContent& content, const HaltCheck& must_halt);
  HaltCheck While(uint64_t claims, const HaltCheck& must_halt);
  void Run();
  absl::Status Tend(const HaltCheck& must_halt);

  ClipboardSwitch& board_;
  Exclusive turn_;
  SelectionReader reader_;
  ClipboardHeir heir_;
  // Under the board's lock.
  bool asked_ = false;
  bool tending_ = false;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

// Whether the process or one of its descendants is at work.
bool IsBusy(const Connection& x, int32_t pid);

}  // namespace backseat::x11
