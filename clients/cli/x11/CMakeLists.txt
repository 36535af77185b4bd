pkg_check_modules(CLI_LINUX REQUIRED IMPORTED_TARGET GLOBAL libseccomp libsystemd)

target_sources(cli PRIVATE examine_desktop.cc mode_watch.cc
  private_desktop.cc process.cc sandbox.cc)
target_link_libraries(cli PRIVATE common_x11 PkgConfig::CLI_LINUX)
