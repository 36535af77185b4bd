backseat_library(conformance_canvas_macos
  SOURCES canvas.mm
  DEPS common_macos "-framework AppKit" "-framework CoreGraphics")
