#include "input-service/atspi/visible_cells.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "common/base/status_macros.h"
#include "input-service/atspi/atspi_names.h"

namespace backseat::atspi {
namespace {

// No row or column that can be read is narrower, in the app's units.
constexpr int kProbeStep = 8;

class Probe {
 public:
  Probe(Bus& bus, Toolkit toolkit, const BusObject& table)
      : bus_(bus), toolkit_(toolkit), table_(table) {}

  void At(int x, int y) {
    bus_.Call(
        table_, atspi::kComponent, "GetAccessibleAtPoint",
        [this, y](Message& reply) {
          const BusObject cell = reply.Object();
          if (!IsObject(cell) || cell == table_) return;
          last_hit_y = y;
          if (seen_.insert(cell.path).second) Locate(cell);
        },
        "iiu", x, y, CoordinatesOf(toolkit_));
  }

  std::set<int> rows;
  std::set<int> columns;
  std::optional<int> last_hit_y;
  bool is_spreadsheet = false;

 private:
  void Locate(const BusObject& cell) {
    // A spreadsheet has more cells than an index can count.
    if (toolkit_ == Toolkit::kLibreOffice) {
      bus_.Get(cell, atspi::kAccessible, "Name", [this, cell](Message& name) {
        if (const auto address = ParseCellName(name.String())) {
          is_spreadsheet = true;
          rows.insert(address->row);
          columns.insert(address->column);
        } else {
          LocateByIndex(cell);
        }
      });
    } else {
      LocateByIndex(cell);
    }
  }

  void LocateByIndex(const BusObject& cell) {
    bus_.Call(cell, atspi::kAccessible, "GetIndexInParent", [this](Message& reply) {
      const auto index = static_cast<int>(reply.Integer());
      if (!reply.ok() || index < 0) return;
      bus_.Call(table_, atspi::kTable, "GetRowAtIndex", Into(rows), "i", index);
      bus_.Call(table_, atspi::kTable, "GetColumnAtIndex", Into(columns), "i", index);
    });
  }

  static Bus::Handler Into(std::set<int>& numbers) {
    return [&numbers](Message& reply) {
      const auto number = static_cast<int>(reply.Integer());
      if (reply.ok() && number >= 0) numbers.insert(number);
    };
  }

  Bus& bus_;
  const Toolkit toolkit_;
  const BusObject& table_;
  std::set<std::string> seen_;
};

}  // namespace

std::optional<CellAddress> ParseCellName(absl::string_view name) {
  constexpr size_t kMaxLetters = 3;
  constexpr int kAlphabet = 26;
  // Some versions say "Cell B7".
  name = name.substr(name.rfind(' ') + 1);
  int column = 0;
  size_t letters = 0;
  for (; letters < std::min(name.size(), kMaxLetters) && absl::ascii_isupper(name[letters]);
       ++letters) {
    column = (column * kAlphabet) + (name[letters] - 'A') + 1;
  }
  int row = 0;
  if (letters == 0 || !absl::SimpleAtoi(name.substr(letters), &row) || row < 1) return std::nullopt;
  return CellAddress{row - 1, column - 1};
}

absl::StatusOr<std::vector<Handle>> VisibleCells(Bus& bus, Toolkit toolkit, const BusObject& table,
                                                 const AppRect& area, Instant deadline) {
  Probe probe(bus, toolkit, table);
  auto top = static_cast<int>(area.y);
  // Qt finds cells behind the header too.
  if (toolkit == Toolkit::kQt) {
    bus.Call(
        table, atspi::kTable, "GetColumnHeader",
        [&](Message& reply) {
          const BusObject header = reply.Object();
          AskStates(bus, header, [&, header](NativeStates states) {
            if (!states.Has(NativeState::kVisible)) return;
            AskExtents(bus, toolkit, header,
                       [&](const AppRect& rect) { top += static_cast<int>(rect.height); });
          });
        },
        "i", 0);
    RETURN_IF_ERROR(bus.Finish(deadline));
  }
  const auto left = static_cast<int>(area.x) + 2;
  // Row headers, or an expander, may take up the left edge.
  for (const int x : {left, static_cast<int>(area.Center().x)}) {
    if (!probe.rows.empty()) break;
    for (int y = top + 2; y < area.bottom(); y += kProbeStep) probe.At(x, y);
    RETURN_IF_ERROR(bus.Finish(deadline));
  }
  if (const std::optional<int> y = probe.last_hit_y) {
    for (int x = left; x < area.right(); x += kProbeStep) probe.At(x, *y);
    RETURN_IF_ERROR(bus.Finish(deadline));
  }

  // Replies come in the order of the calls.
  std::vector<Handle> cells;
  const auto keep = [&](Message& reply) {
    if (const BusObject cell = reply.Object(); IsObject(cell)) cells.push_back(ToHandle({cell}));
  };
  for (const int column : probe.columns) {
    if (!probe.is_spreadsheet) bus.Call(table, atspi::kTable, "GetColumnHeader", keep, "i", column);
  }
  for (const int row : probe.rows) {
    for (const int column : probe.columns) {
      if (probe.is_spreadsheet) {
        cells.push_back(ToHandle({table, CellAddress{row, column}}));
      } else {
        bus.Call(table, atspi::kTable, "GetAccessibleAt", keep, "ii", row, column);
      }
    }
  }
  RETURN_IF_ERROR(bus.Finish(deadline));
  return cells;
}

}  // namespace backseat::atspi
