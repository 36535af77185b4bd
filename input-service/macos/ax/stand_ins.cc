#include "input-service/macos/ax/stand_ins.h"

#include <algorithm>
#include <array>
#include <deque>

#include "common/base/utf8.h"
#include "input-service/macos/ax/ax_queries.h"

namespace backseat::ax {
namespace {

// In points.
constexpr double kNotchLength = 40;

// On any other, a press means something else than a click, or the place of the click matters.
constexpr auto kPressedByClick = std::to_array<std::string_view>(
    {"AXButton", "AXCheckBox", "AXDisclosureTriangle", "AXLink", "AXMenuButton", "AXMenuItem",
     "AXPopUpButton", "AXRadioButton"});

double LengthOf(Api& api, const Handle& element, bool vertical, Instant deadline) {
  const auto size = api.Read(element, std::array{"AXSize"}, deadline)
                        .value_or(Attributes())
                        .Get<DesktopPoint>("AXSize");
  return vertical ? size.y : size.x;
}

}  // namespace

std::optional<Handle> ClickedElement(Api& api, std::span<const Handle> line,
                                     const std::string& action, Instant deadline) {
  for (const Handle& element : line) {
    const std::string role = TextOf(api, element, "AXRole", deadline);
    const auto offered = api.Actions(element, deadline).value_or(std::vector<std::string>());
    if (std::ranges::count(offered, action) > 0 &&
        (action != "AXPress" || std::ranges::count(kPressedByClick, role) > 0))
      return element;
    // A control's label and icon pass a click on.
    if (role != "AXStaticText" && role != "AXImage") break;
  }
  return std::nullopt;
}

std::optional<ScrollBar> ScrollBarFor(Api& api, std::span<const Handle> line, bool vertical,
                                      Instant deadline) {
  const auto area = std::ranges::find_if(line, [&](const Handle& element) {
    return TextOf(api, element, "AXRole", deadline) == "AXScrollArea";
  });
  if (area == line.end()) return std::nullopt;
  const auto bars =
      ElementsOf(api, *area, vertical ? "AXVerticalScrollBar" : "AXHorizontalScrollBar", deadline);
  const auto contents = ElementsOf(api, *area, "AXContents", deadline);
  if (!bars.ok() || bars->empty() || !contents.ok() || contents->size() != 1 ||
      !api.IsSettable(bars->front(), "AXValue", deadline).value_or(false))
    return std::nullopt;
  const double hidden = LengthOf(api, contents->front(), vertical, deadline) -
                        LengthOf(api, *area, vertical, deadline);
  return hidden > 0 ? std::optional(ScrollBar{bars->front(), kNotchLength / hidden}) : std::nullopt;
}

std::optional<Handle> ItemWithShortcut(Api& api, int32_t pid, char32_t key, ModifierSet modifiers,
                                       Instant deadline) {
  const auto bar = ElementsOf(api, api.App(pid), "AXMenuBar", deadline);
  if (!bar.ok() || bar->empty()) return std::nullopt;
  const auto menus = ElementsOf(api, bar->front(), "AXChildren", deadline);
  if (!menus.ok() || menus->empty()) return std::nullopt;
  // AXMenuItemModifiers, in which Command goes without saying.
  const double mask = (modifiers.Has(Modifier::kShift) ? 1 : 0) +
                      (modifiers.Has(Modifier::kAlt) ? 2 : 0) +
                      (modifiers.Has(Modifier::kControl) ? 4 : 0);
  // Without the Apple menu, and level by level, since submenus such as bookmarks can be vast.
  for (std::deque<Handle> rest(menus->begin() + 1, menus->end()); !rest.empty(); rest.pop_front()) {
    const auto item =
        api.Read(rest.front(),
                 std::array{"AXMenuItemCmdChar", "AXMenuItemCmdModifiers", "AXChildren"}, deadline);
    if (absl::IsDeadlineExceeded(item.status())) break;
    if (!item.ok()) continue;
    if (item->Get<double>("AXMenuItemCmdModifiers") == mask &&
        DecodeUtf8(FoldCase(item->Get<std::string>("AXMenuItemCmdChar"))) == std::u32string{key})
      return rest.front();
    std::ranges::copy(item->Get<std::vector<Handle>>("AXChildren"), std::back_inserter(rest));
  }
  return std::nullopt;
}

bool IsEnabled(Api& api, const Handle& element, Instant deadline) {
  const auto read = api.Read(element, std::array{"AXEnabled"}, deadline);
  return read.ok() && read->Flag("AXEnabled", true);
}

}  // namespace backseat::ax
