pkg_check_modules(PIXMAN REQUIRED IMPORTED_TARGET pixman-1)

backseat_library(proxy_relay FILES relay/* DEPS common_wayland)
backseat_library(proxy_scene FILES scene/* DEPS proxy_relay PkgConfig::PIXMAN)
backseat_library(proxy_seat FILES seat/* DEPS proxy_scene)
backseat_library(proxy FILES * EXCEPT main.cc DEPS proxy_seat)
backseat_program(backseat-proxy SOURCES main.cc DEPS proxy)
