backseat_library(conformance_canvas
  SOURCES canvas.mm
  DEPS common_macos "-framework AppKit" "-framework CoreGraphics")
