#include "input-service/elements/tree_reader.h"

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "input-service/elements/rival_pages.h"

namespace backseat {
namespace {

// Large enough to keep the app busy, small enough that little is lost at the deadline.
constexpr size_t kBatch = 256;
// Wrappers and hidden elements do not count as elements, but they too must end.
constexpr size_t kVisitsPerElement = 8;

struct Entry {
  Handle handle;
  size_t depth = 0;
  // What its ancestors leave visible, if they clip.
  std::optional<DesktopRect> clip;
  bool in_hidden = false;
  // Absent until read, and for an element that is gone or left out.
  std::optional<Facts> facts;
  std::vector<size_t> children;
};

class Walk {
 public:
  Walk(AccessibleWindow& window, Detail detail, const TreeLimits& limits,
       KnownFacts* known = nullptr)
      : window_(window),
        surfaces_(window.Surfaces()),
        detail_(detail),
        limits_(limits),
        known_(known) {
    for (const Handle& root : window.Roots()) {
      if (const auto index = Add({.handle = root}, in_sight_)) roots_.push_back(*index);
    }
  }

  // Fails only if nothing was read.
  absl::Status Run(Instant deadline) {
    while (!full_ && !(in_sight_.empty() && out_of_sight_.empty())) {
      std::deque<size_t>& queue = in_sight_.empty() ? out_of_sight_ : in_sight_;
      std::vector<size_t> batch;
      std::vector<Handle> handles;
      for (; !queue.empty() && batch.size() < kBatch; queue.pop_front()) {
        batch.push_back(queue.front());
        handles.push_back(entries_[queue.front()].handle);
      }
      auto answers = Describe(handles, deadline);
      if (!answers.ok()) {
        if (visits_ == 0) return answers.status();
        cut_ = absl::IsDeadlineExceeded(answers.status())
                   ? "the app did not describe all of the window in time; what is on screen was "
                     "read first"
                   : std::string(answers.status().message());
        break;
      }
      for (size_t i = 0; i < batch.size() && !full_; ++i) {
        if (auto& facts = (*answers)[i]) Take(batch[i], *std::move(facts));
      }
    }
    return absl::OkStatus();
  }

  // Marks all that is on a page which does not show, or may not.
  void MarkOldPages() {
    std::vector<const Facts*> read;
    for (const Entry& entry : entries_) {
      if (entry.facts) read.push_back(&*entry.facts);
    }
    const std::unordered_map<Handle, State> pages = JudgePages(read);
    // A parent comes before its children.
    std::vector<std::optional<State>> marks(entries_.size());
    for (size_t i = 0; i < entries_.size(); ++i) {
      Entry& entry = entries_[i];
      std::optional<State>& mark = marks[i];
      const auto page = pages.find(entry.handle);
      if (page != pages.end() && mark != State::kHidden) mark = page->second;
      if (!mark || !entry.facts) continue;
      for (const size_t child : entry.children) marks[child] = mark;
      entry.facts->states.Set(*mark);
      if (mark == State::kHidden && detail_ != Detail::kAll) entry.facts.reset();
    }
  }

  // Depth first, with each element's depth once empty wrappers are left out.
  void Visit(const std::function<void(const Facts&, size_t)>& visit) const {
    for (const size_t root : roots_) Visit(root, 0, visit);
  }

  // Why the walk is not whole.
  const std::optional<std::string>& cut() const { return cut_; }

 private:
  absl::StatusOr<std::vector<std::optional<Facts>>> Describe(const std::vector<Handle>& handles,
                                                             Instant deadline) {
    if (known_ == nullptr) return window_.Describe(handles, detail_, deadline);
    std::vector<Handle> unknown = handles;
    std::erase_if(unknown, [&](const Handle& handle) { return known_->contains(handle); });
    ASSIGN_OR_RETURN(auto told, window_.Describe(unknown, detail_, deadline));
    for (size_t i = 0; i < unknown.size(); ++i) {
      if (auto& facts = told[i]) known_->emplace(unknown[i], *std::move(facts));
    }
    std::vector<std::optional<Facts>> answers;
    answers.reserve(handles.size());
    for (const Handle& handle : handles) {
      const auto found = known_->find(handle);
      answers.push_back(found == known_->end() ? std::nullopt : std::optional(found->second));
    }
    return answers;
  }

  std::optional<size_t> Add(Entry entry, std::deque<size_t>& queue) {
    // A popup can be both a root and a child, and a faulty app can have cycles.
    if (!seen_.insert(entry.handle).second) return std::nullopt;
    entries_.push_back(std::move(entry));
    queue.push_back(entries_.size() - 1);
    return entries_.size() - 1;
  }

  bool Collapses(const Facts& facts, size_t depth) const {
    return detail_ == Detail::kShown && depth > 0 && IsEmptyWrapper(facts);
  }

  void Place(Entry& entry, Facts& facts) const {
    if (entry.in_hidden) facts.states.Set(State::kHidden);
    if (facts.floats) entry.clip.reset();
    if (!facts.bounds) return;
    const DesktopRect shown =
        PartOn(surfaces_, facts.bounds->Intersection(entry.clip.value_or(*facts.bounds)));
    if (!shown.empty()) {
      facts.bounds = shown;
    } else if (!facts.Is(State::kHidden)) {
      facts.states.Set(State::kOffscreen);
    }
    if (facts.clips) entry.clip = shown;
  }

  void Take(size_t index, Facts facts) {
    Entry& entry = entries_[index];
    ++visits_;
    Place(entry, facts);
    if (facts.Is(State::kHidden) && detail_ != Detail::kAll && entry.depth > 0) return;
    const bool counts = !Collapses(facts, entry.depth);
    if ((counts && ++elements_ > limits_.elements) ||
        visits_ > limits_.elements * kVisitsPerElement) {
      cut_ = absl::StrCat("the window has more than ", limits_.elements,
                          " elements; what is on screen was read first, so scroll for the rest");
      full_ = true;
      return;
    }
    if (facts.children_missing) {
      cut_ = absl::StrCat(Mention(facts), " has more children than can be read");
    }
    // What is inside a password field could spell it out.
    if (facts.Is(State::kPassword)) facts.children.clear();
    if (!facts.children.empty() && entry.depth + 1 >= limits_.depth) {
      cut_ = absl::StrCat("the tree is more than ", limits_.depth, " levels deep");
      facts.children.clear();
    }
    const bool hidden = facts.Is(State::kHidden) && entry.depth > 0;
    std::deque<size_t>& queue = hidden || facts.Is(State::kOffscreen) ? out_of_sight_ : in_sight_;
    for (const Handle& child : facts.children) {
      const auto added =
          Add({.handle = child, .depth = entry.depth + 1, .clip = entry.clip, .in_hidden = hidden},
              queue);
      if (added) entry.children.push_back(*added);
    }
    entry.facts = std::move(facts);
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the limit on depth.
  void Visit(size_t index, size_t depth,
             const std::function<void(const Facts&, size_t)>& visit) const {
    const Entry& entry = entries_[index];
    if (!entry.facts) return;
    if (!Collapses(*entry.facts, entry.depth)) visit(*entry.facts, depth++);
    for (const size_t child : entry.children) Visit(child, depth, visit);
  }

  AccessibleWindow& window_;
  const std::vector<DesktopRect> surfaces_;
  const Detail detail_;
  const TreeLimits limits_;
  KnownFacts* const known_;
  // A deque, so that references outlive additions.
  std::deque<Entry> entries_;
  std::vector<size_t> roots_;
  std::unordered_set<Handle> seen_;
  std::deque<size_t> in_sight_;
  std::deque<size_t> out_of_sight_;
  size_t visits_ = 0;
  size_t elements_ = 0;
  bool full_ = false;
  std::optional<std::string> cut_;
};

void SetQuality(ipc::v1::Tree& tree, v1::TreeQuality quality, const std::string& message) {
  tree.set_quality(quality);
  tree.mutable_problem()->set_message(message);
}

}  // namespace

bool ClaimsFocus(const Facts& facts) {
  return facts.Is(State::kFocused) && !facts.Is(State::kHidden) &&
         !facts.HasRole({"window", "dialog", "alertdialog"});
}

ipc::v1::Node ToNode(const Facts& facts, bool raw) {
  ipc::v1::Node node;
  node.set_handle(facts.handle);
  node.set_chooses_file(facts.native_role == "file chooser");
  node.set_holds_secret(facts.holds_secret);
  node.set_shows_secret(facts.shows_secret);
  *node.mutable_element() = ToElement(facts, raw);
  node.set_caret(facts.caret);
  if (node.element().value() == facts.text && !facts.text.empty()) {
    node.mutable_child_offsets()->Assign(facts.child_offsets.begin(), facts.child_offsets.end());
  }
  return node;
}

absl::StatusOr<TreeReading> ReadTree(AccessibleWindow& window, bool raw, Instant deadline,
                                     const TreeLimits& limits, KnownFacts* known) {
  const std::optional<Facts> bar = FocusedAddressBar(window, deadline).value_or(std::nullopt);
  Walk walk(window, raw ? Detail::kAll : Detail::kShown, limits, known);
  RETURN_IF_ERROR(walk.Run(deadline));
  if (window.quirks().keeps_old_pages) walk.MarkOldPages();

  TreeReading reading;
  ipc::v1::Tree& tree = reading.tree;
  ipc::v1::Node* focus = nullptr;
  bool has_content = false;
  bool has_empty_document = false;
  bool has_page = false;
  bool has_placed_document = false;
  std::optional<size_t> document_depth;
  walk.Visit([&](const Facts& facts, size_t depth) {
    ipc::v1::Node* node = tree.add_nodes();
    *node = ToNode(facts, raw);
    node->set_depth(depth);
    node->mutable_element()->set_focused(false);
    if (bar ? facts.handle == bar->handle : ClaimsFocus(facts)) focus = node;
    if (facts.Is(State::kHidden)) return;
    has_content |= depth > 0 && !facts.frames_window && !IsEmptyWrapper(facts);
    has_page |= facts.HasRole({"tab", "document"});
    // A page may well hold an empty frame.
    if (document_depth && depth <= *document_depth) document_depth.reset();
    if (facts.role != "document" || document_depth) return;
    document_depth = depth;
    has_placed_document |= facts.bounds.has_value();
    has_empty_document |= facts.children.empty() && facts.text.empty() &&
                          !facts.Is(State::kOffscreen) &&
                          (facts.name.empty() || facts.Is(State::kBusy));
  });
  if (tree.nodes().empty()) return absl::NotFoundError("the app has dropped this window's tree");
  if (focus != nullptr) {
    focus->mutable_element()->set_focused(true);
    reading.focus = *focus;
  }

  // Chromium may list its tabs before their page. Firefox works out a page's bounds and actions
  // only after it was first asked for them.
  const bool unfinished = window.quirks().fills_in_late && has_page && !has_placed_document;
  if (const auto& cut = walk.cut()) {
    SetQuality(tree, v1::TREE_QUALITY_TRUNCATED, *cut);
  } else if (!has_content) {
    SetQuality(tree, v1::TREE_QUALITY_SPARSE,
               "the app describes nothing inside this window; work from the image");
  } else if (has_empty_document || unfinished) {
    SetQuality(tree, v1::TREE_QUALITY_SPARSE,
               "the app describes little of its document; observe again once it has loaded, or "
               "work from the image");
  } else {
    tree.set_quality(v1::TREE_QUALITY_COMPLETE);
  }
  return reading;
}

absl::StatusOr<std::optional<Facts>> FocusedAddressBar(AccessibleWindow& window, Instant deadline) {
  ASSIGN_OR_RETURN(const std::optional<Handle> bar, window.AskForAddressBar(deadline));
  if (!bar) return std::nullopt;
  ASSIGN_OR_RETURN(const auto answers, window.Describe({&*bar, 1}, Detail::kPlace, deadline));
  const std::optional<Facts>& facts = answers.front();
  if (!facts || facts->role == "document" || !ClaimsFocus(*facts)) return std::nullopt;
  ASSIGN_OR_RETURN(auto whole, window.Describe({&*bar, 1}, Detail::kShown, deadline));
  return std::move(whole.front());
}

absl::StatusOr<std::optional<Facts>> FindFocus(AccessibleWindow& window, Instant deadline) {
  ASSIGN_OR_RETURN(std::optional<Facts> bar, FocusedAddressBar(window, deadline));
  if (bar) return bar;
  ASSIGN_OR_RETURN(std::optional<std::vector<Handle>> claims, window.AskForFocus(deadline));
  if (!claims) {
    claims.emplace();
    Walk walk(window, Detail::kOutline, {});
    RETURN_IF_ERROR(walk.Run(deadline));
    walk.Visit([&](const Facts& facts, size_t) {
      if (ClaimsFocus(facts)) claims->push_back(facts.handle);
    });
  }
  ASSIGN_OR_RETURN(auto answers, window.Describe(*claims, Detail::kShown, deadline));
  std::optional<Facts> focus;
  for (std::optional<Facts>& facts : answers) {
    if (facts && ClaimsFocus(*facts)) focus = std::move(facts);
  }
  return focus;
}

ipc::v1::Tree UnavailableTree(const absl::Status& failure) {
  ipc::v1::Tree tree;
  SetQuality(tree, v1::TREE_QUALITY_UNAVAILABLE, std::string(failure.message()));
  v1::TreeFailure kind = v1::TREE_FAILURE_APP_NOT_ACCESSIBLE;
  if (absl::IsUnavailable(failure)) kind = v1::TREE_FAILURE_NO_SERVICE;
  if (absl::IsDeadlineExceeded(failure)) kind = v1::TREE_FAILURE_APP_UNRESPONSIVE;
  if (absl::IsPermissionDenied(failure)) kind = v1::TREE_FAILURE_PERMISSION_MISSING;
  tree.mutable_problem()->set_failure(kind);
  return tree;
}

}  // namespace backseat
