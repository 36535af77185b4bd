pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libisal libturbojpeg libxxhash)
find_library(YUV_LIBRARY yuv REQUIRED)

backseat_library(capture_image FILES image/* HOT image/pixels.cc
  DEPS common_crypto common_model PkgConfig::CODECS ${YUV_LIBRARY})
backseat_library(capture_backend FILES backend.h DEPS capture_image common_os)
backseat_library(capture_change FILES change/* HOT change/fingerprint.cc DEPS capture_backend)
backseat_library(capture_stream FILES stream/* HOT stream/tile_ages.cc DEPS capture_change)
backseat_library(capture_service FILES service/* HOT service/undrawn.cc DEPS capture_change)
backseat_library(capture_video FILES video/* EXCEPT video/main.cc DEPS common_overlay ${YUV_LIBRARY})

# Its .cc files make no call of the system's, so they are built and tested everywhere.
if(APPLE)
  set(frameworks "-framework CoreMedia" "-framework CoreVideo" "-framework ScreenCaptureKit")
endif()
backseat_library(capture_macos FILES macos/* DEPS capture_service common_macos ${frameworks})
if(LINUX)
  pkg_check_modules(XCB_CAPTURE REQUIRED IMPORTED_TARGET
    pixman-1 xcb-composite xcb-damage xcb-randr xcb-shape xcb-shm xcb-xinput)
  backseat_library(capture_x11 FILES x11/* DEPS capture_service common_x11 PkgConfig::XCB_CAPTURE)
  backseat_library(capture_wayland FILES wayland/* DEPS capture_x11 common_wayland_session)
endif()

backseat_program(backseat-capture SOURCES main.cc
  DEPS ${CAPTURE_BACKENDS} capture_stream common_rpc)
backseat_program(backseat-video SOURCES video/main.cc DEPS capture_video)
