pkg_check_modules(CLI_SYSTEMD REQUIRED IMPORTED_TARGET GLOBAL libsystemd)

target_sources(cli PRIVATE examine_desktop.cc private_desktop.cc process.cc)
target_link_libraries(cli PRIVATE common_x11 PkgConfig::CLI_SYSTEMD)
