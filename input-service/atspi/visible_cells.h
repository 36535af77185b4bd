#pragma once

#include <vector>

#include "input-service/atspi/app_directory.h"
#include "input-service/atspi/reference.h"

namespace backseat::atspi {

// The column headers and the cells of a table that show within `area`, row by
// row. Found by probing points, so the cost does not grow with the table, and
// frozen or filtered rows come out right.
absl::StatusOr<std::vector<Handle>> VisibleCells(Bus& bus, Toolkit toolkit, const BusObject& table,
                                                 const AppRect& area, Instant deadline);

// From a spreadsheet's name for a cell, such as "B7".
std::optional<CellAddress> ParseCellName(absl::string_view name);

}  // namespace backseat::atspi
