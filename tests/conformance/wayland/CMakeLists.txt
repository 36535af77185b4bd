backseat_library(conformance_canvas_wayland
  SOURCES canvas.cc
  DEPS common_wayland PkgConfig::XCB_INPUT)
