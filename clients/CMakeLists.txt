find_package(nlohmann_json CONFIG REQUIRED GLOBAL)

backseat_library(client RPC FILES cpp/* DEPS common_rpc nlohmann_json::nlohmann_json)
backseat_library(cli FILES cli/* EXCEPT cli/main.cc DEPS client absl::time)
backseat_library(cli_journal FILES cli/journal/* DEPS cli common_journal)
backseat_library(cli_commands FILES cli/commands/* DEPS cli_journal common_access)
backseat_library(mcp FILES mcp/* DEPS cli)

if(APPLE)
  set(drawing macos)
  set(screen common_macos)
else()
  pkg_check_modules(MIRROR_X11 REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg pangocairo xcb-shape)
  set(drawing x11)
  set(screen common_x11 PkgConfig::MIRROR_X11)
endif()
# What a host app links; mirror.h is its header.
backseat_library(mirror FILES mirror/* mirror/${drawing}/*
  EXCEPT mirror/main.cc mirror/mirror_command.* DEPS client common_overlay ${screen})
add_library(backseat::mirror ALIAS mirror)
target_compile_features(mirror INTERFACE cxx_std_20)
backseat_library(mirror_command FILES mirror/mirror_command.* mirror/layout.h mirror/options.h
  DEPS cli)

find_package(httplib CONFIG QUIET COMPONENTS OpenSSL GLOBAL)
if(httplib_FOUND)
  set(httplib httplib::httplib)
else()
  pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
  set(httplib PkgConfig::HTTPLIB)
endif()
file(GLOB page CONFIGURE_DEPENDS console/page/*)
set(page_source ${PROJECT_BINARY_DIR}/generated/page_files.cc)
add_custom_command(OUTPUT ${page_source} DEPENDS ${page} console/page_files.cmake
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/console/page -DOUTPUT=${page_source}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/console/page_files.cmake)
backseat_library(console_command FILES console/console_command.* console/web_guard* DEPS cli)
backseat_library(console FILES console/* SOURCES ${page_source}
  EXCEPT console/main.cc console/console_command.* console/web_guard*
  DEPS cli_journal console_command ${httplib})

backseat_program(backseat SOURCES cli/main.cc
  DEPS cli_commands console_command deploy_admin mcp mirror_command)
backseat_program(backseat-console SOURCES console/main.cc DEPS console)
backseat_program(backseat-mirror SOURCES mirror/main.cc DEPS mirror mirror_command)
