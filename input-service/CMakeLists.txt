backseat_library(input_step FILES step.h DEPS common_model common_os)
backseat_library(input_elements FILES elements/* DEPS common_crypto common_os input_step)
backseat_library(input_focus FILES focus/* DEPS input_step)
backseat_library(input_commands FILES commands/* DEPS input_elements input_focus)
backseat_library(input_dispatch FILES backend.h dispatch/* dispatch/*/* DEPS common_rpc input_commands)

# Its .cc files make no call of the system's, so they are built and tested everywhere.
if(APPLE)
  set(frameworks "-framework ApplicationServices" "-framework Carbon")
endif()
backseat_library(input_macos FILES macos/* macos/*/* DEPS common_macos input_dispatch ${frameworks})
if(LINUX)
  pkg_check_modules(XCB_INPUT REQUIRED IMPORTED_TARGET GLOBAL
    xcb-damage xcb-randr xcb-record xcb-screensaver xcb-shape xcb-xfixes xcb-xinput xcb-xkb
    xcb-xtest xkbcommon xkbcommon-x11)
  backseat_library(input_atspi FILES atspi/* DEPS input_elements)
  backseat_library(input_linux FILES linux/* DEPS input_commands)
  backseat_library(input_x11 FILES x11/* x11/*/*
    DEPS common_x11 input_atspi input_dispatch input_linux PkgConfig::XCB_INPUT)
  backseat_library(input_wayland FILES wayland/* DEPS common_wayland_session input_x11)
endif()

backseat_program(backseat-input SOURCES main.cc DEPS ${INPUT_BACKENDS})
