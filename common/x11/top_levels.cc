#include "common/x11/top_levels.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <optional>
#include <ranges>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/x11/property.h"

namespace backseat::x11 {
namespace {

// How deep in its frame a window manager may put an app's window.
constexpr int kMaxFrameDepth = 3;
constexpr uint32_t kOpaque = std::numeric_limits<uint32_t>::max();
constexpr uint32_t kAllWorkspaces = std::numeric_limits<uint32_t>::max();
constexpr uint32_t kIconicState = 3;
constexpr uint32_t kLongestTkRegistry = 65536;

struct Framed {
  xcb_window_t frame = XCB_NONE;
  // None until a managed window is found in the frame.
  xcb_window_t client = XCB_NONE;
};

std::span<const xcb_window_t> Children(const Owned<xcb_query_tree_reply_t>& tree) {
  if (!tree) return {};
  return {xcb_query_tree_children(tree.get()), tree->children_len};
}

// A window manager marks the windows that it manages with WM_STATE. This looks for them in all
// frames at once, one level at a time.
void FindClients(const Connection& x, std::vector<Framed>& frames) {
  struct Candidate {
    Framed* in;
    xcb_window_t window;
    Property state;
  };
  const xcb_atom_t wm_state = x.Atom("WM_STATE");
  std::vector<Candidate> level;
  level.reserve(frames.size());
  for (Framed& each : frames) level.push_back({&each, each.frame, {x, each.frame, wm_state}});

  for (int depth = 0; !level.empty(); ++depth) {
    for (const Candidate& each : level) {
      if (each.state.exists() && each.in->client == XCB_NONE) each.in->client = each.window;
    }
    if (depth == kMaxFrameDepth) return;
    std::vector<std::pair<Framed*, xcb_query_tree_cookie_t>> trees;
    for (const Candidate& each : level) {
      if (each.in->client != XCB_NONE) continue;
      trees.emplace_back(each.in, xcb_query_tree(x.get(), each.window));
    }
    level.clear();
    for (const auto& [in, cookie] : trees) {
      const auto tree = x.Await(xcb_query_tree_reply, cookie);
      for (const xcb_window_t child : Children(tree)) {
        level.push_back({in, child, {x, child, wm_state}});
      }
    }
  }
}

// The first type that is known counts.
WindowType TypeOf(const Connection& x, const Property& types, bool transient) {
  using enum WindowType;
  static constexpr std::array<std::pair<const char*, WindowType>, 14> kTypes{{
      {"NORMAL", kNormal},
      {"DIALOG", kDialog},
      {"UTILITY", kNormal},
      {"TOOLBAR", kNormal},
      {"MENU", kPopup},
      {"DROPDOWN_MENU", kPopup},
      {"POPUP_MENU", kPopup},
      {"TOOLTIP", kTooltip},
      {"COMBO", kPopup},
      {"DND", kPopup},
      {"DESKTOP", kFurniture},
      {"DOCK", kFurniture},
      {"SPLASH", kFurniture},
      {"NOTIFICATION", kFurniture},
  }};
  for (const xcb_atom_t atom : types.values()) {
    for (const auto& [name, type] : kTypes) {
      if (atom == x.Atom(absl::StrCat("_NET_WM_WINDOW_TYPE_", name))) return type;
    }
  }
  return transient ? kDialog : kNormal;
}

// WM_CLASS is the instance's name and then the class's, each ended by a zero.
std::string ClassOf(const Property& wm_class) {
  const std::string names = wm_class.Text();
  const size_t start = names.find('\0') + 1;
  return names.substr(start, names.find('\0', start) - start);
}

// The requests about one window, all in flight together.
class Inquiry {
 public:
  Inquiry(const Connection& x, xcb_window_t id, xcb_window_t frame)
      : x_(x), id_(id), frame_(frame) {}

  // Call once. Nothing if the window has gone.
  std::optional<TopLevel> Finish(Owners& owners, uint32_t current_workspace) const {
    const auto attributes = x_.Await(xcb_get_window_attributes_reply, attributes_);
    const auto size = x_.Await(xcb_get_geometry_reply, size_);
    const auto origin = x_.Await(xcb_translate_coordinates_reply, origin_);
    const auto outer = x_.Await(xcb_get_geometry_reply, outer_);
    if (!attributes || !size || !origin || !outer) return std::nullopt;

    TopLevel window;
    window.id = id_;
    window.frame = frame_;
    window.bounds = {1.0 * origin->dst_x, 1.0 * origin->dst_y, 1.0 * size->width,
                     1.0 * size->height};
    const double borders = 2.0 * outer->border_width;
    window.frame_bounds = {1.0 * outer->x, 1.0 * outer->y, outer->width + borders,
                           outer->height + borders};
    window.process = owners.Of(id_);
    window.executable = owners.Executable(window.process.pid);
    window.x_client = x_.ClientOf(id_);
    window.app = ClassOf(class_);
    window.title = (title_.bytes().empty() ? old_title_ : title_).Text();
    window.transient_for = transient_for_.ValueOr(XCB_NONE);
    window.type = TypeOf(x_, types_, window.transient_for != XCB_NONE);
    window.opacity = 1.0 * opacity_.ValueOr(frame_opacity_.ValueOr(kOpaque)) / kOpaque;
    window.override_redirect = attributes->override_redirect != 0;
    window.input_only = attributes->_class == XCB_WINDOW_CLASS_INPUT_ONLY;
    window.shown = attributes->map_state == XCB_MAP_STATE_VIEWABLE && !IsPutAway(current_workspace);
    window.modal = states_.Contains(x_.Atom("_NET_WM_STATE_MODAL"));
    window.ours = own_.exists();
    const std::string role = role_.Text();
    window.chooses_file = role == "GtkFileChooserDialog" || role == "gimp-file-open" ||
                          role == "gimp-file-save" || role == "gimp-file-export";
    return window;
  }

 private:
  // Some window managers keep such windows mapped, for their previews.
  bool IsPutAway(uint32_t current_workspace) const {
    if (!wm_state_.exists()) return false;
    const uint32_t workspace = workspace_.ValueOr(kAllWorkspaces);
    return wm_state_.ValueOr(0) == kIconicState ||
           states_.Contains(x_.Atom("_NET_WM_STATE_SHADED")) ||
           (workspace != kAllWorkspaces && current_workspace != kAllWorkspaces &&
            workspace != current_workspace);
  }

  const Connection& x_;
  xcb_window_t id_;
  xcb_window_t frame_;
  xcb_get_window_attributes_cookie_t attributes_ = xcb_get_window_attributes(x_.get(), id_);
  xcb_get_geometry_cookie_t size_ = xcb_get_geometry(x_.get(), id_);
  xcb_translate_coordinates_cookie_t origin_ =
      xcb_translate_coordinates(x_.get(), id_, x_.root(), 0, 0);
  xcb_get_geometry_cookie_t outer_ = xcb_get_geometry(x_.get(), frame_);
  Property class_{x_, id_, XCB_ATOM_WM_CLASS};
  Property title_{x_, id_, "_NET_WM_NAME"};
  Property old_title_{x_, id_, XCB_ATOM_WM_NAME};
  Property transient_for_{x_, id_, XCB_ATOM_WM_TRANSIENT_FOR};
  Property types_{x_, id_, "_NET_WM_WINDOW_TYPE"};
  Property opacity_{x_, id_, "_NET_WM_WINDOW_OPACITY"};
  Property frame_opacity_{x_, frame_, "_NET_WM_WINDOW_OPACITY"};
  Property wm_state_{x_, id_, "WM_STATE"};
  Property workspace_{x_, id_, "_NET_WM_DESKTOP"};
  Property states_{x_, id_, "_NET_WM_STATE"};
  Property role_{x_, id_, "WM_WINDOW_ROLE"};
  Property own_{x_, id_, kOwnWindowProperty};
};

// The window manager's X client. The root keeps the property of one that has died, so the window
// that it names must confirm it.
std::optional<uint32_t> WindowManagerClient(const Connection& x, const Property& root_check) {
  const xcb_window_t window = root_check.ValueOr(XCB_NONE);
  if (window == XCB_NONE) return std::nullopt;
  if (!Property(x, window, "_NET_SUPPORTING_WM_CHECK").Contains(window)) return std::nullopt;
  return x.ClientOf(window);
}

// Each Tk app lists itself on the root, as a window's id in hex and then its name. The entry of one
// that was killed stays, so the window must confirm it.
bool IsTkClient(const Connection& x, const Property& registry, uint32_t client) {
  for (const absl::string_view entry : absl::StrSplit(registry.bytes(), '\0')) {
    uint32_t window = XCB_NONE;
    if (absl::SimpleHexAtoi(entry.substr(0, entry.find(' ')), &window) &&
        x.ClientOf(window) == client && Property(x, window, "TK_APPLICATION").exists()) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<TopLevel> ScanTopLevels(const Connection& x) {
  const Property manager_check(x, x.root(), "_NET_SUPPORTING_WM_CHECK");
  const Property current_workspace(x, x.root(), "_NET_CURRENT_DESKTOP");
  const Property tk_apps(x, x.root(), x.Atom("InterpRegistry"), kLongestTkRegistry);
  const auto tree = x.Await(xcb_query_tree_reply, xcb_query_tree(x.get(), x.root()));
  std::vector<Framed> frames;
  for (const xcb_window_t child : Children(tree)) frames.push_back({.frame = child});
  FindClients(x, frames);
  const std::optional<uint32_t> manager = WindowManagerClient(x, manager_check);

  std::vector<Inquiry> inquiries;
  inquiries.reserve(frames.size());
  for (const auto& [frame, client] : frames) {
    if (client == XCB_NONE && x.ClientOf(frame) == manager) continue;
    inquiries.emplace_back(x, client == XCB_NONE ? frame : client, frame);
  }
  // The order is read last. A frame starts at the top and is lowered before it shows, so by an
  // earlier order it would seem to show in front.
  const auto order = xcb_query_tree(x.get(), x.root());
  Owners owners(x);
  std::map<xcb_window_t, TopLevel> by_frame;
  for (const Inquiry& inquiry : inquiries) {
    std::optional<TopLevel> window =
        inquiry.Finish(owners, current_workspace.ValueOr(kAllWorkspaces));
    if (!window) continue;
    // Tk tells nobody which of its dialogs block their app, and most do.
    window->modal |= window->shown && window->type == WindowType::kDialog &&
                     !window->override_redirect && IsTkClient(x, tk_apps, window->x_client);
    const xcb_window_t frame = window->frame;
    by_frame.emplace(frame, *std::move(window));
  }
  const auto stack = x.Await(xcb_query_tree_reply, order);
  std::vector<TopLevel> windows;
  for (const xcb_window_t frame : std::views::reverse(Children(stack))) {
    if (auto found = by_frame.extract(frame)) windows.push_back(std::move(found.mapped()));
  }
  return windows;
}

const TopLevel* FindTopLevel(std::span<const TopLevel> windows, xcb_window_t id) {
  const auto found = std::ranges::find(windows, id, &TopLevel::id);
  return found == windows.end() ? nullptr : &*found;
}

xcb_window_t FrameOf(const Connection& x, xcb_window_t window) {
  while (window != XCB_NONE) {
    const auto tree = x.Await(xcb_query_tree_reply, xcb_query_tree(x.get(), window));
    if (!tree) break;
    if (tree->parent == x.root()) return window;
    window = tree->parent;
  }
  return XCB_NONE;
}

}  // namespace backseat::x11
