pkg_check_modules(TOML REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)

if(TARGET absl::log_sink)
  set(log absl::log_globals absl::log_initialize absl::log_sink absl::log_sink_registry)
endif()
backseat_library(common_base FILES base/* DEPS PkgConfig::UTF8PROC ${log})
if(APPLE)
  set(os macos/bundles.h macos/cf_ref.h macos/peer_check.mm macos/process.mm)
  backseat_library(common_os FILES os/* ${os}
    DEPS common_base "-framework Foundation" "-framework Security")
  set(frameworks "-framework AppKit" "-framework CoreGraphics")
else()
  pkg_check_modules(SYSTEMD REQUIRED IMPORTED_TARGET GLOBAL libsystemd)
  set(os macos/bundles.h)
  backseat_library(common_os FILES os/* linux/* ${os} DEPS common_base PkgConfig::SYSTEMD)
endif()
backseat_library(common_crypto FILES crypto/* DEPS common_base OpenSSL::Crypto)
backseat_library(common_model FILES model/* DEPS common_base ipc_messages)
backseat_library(common_overlay FILES overlay/* DEPS common_model)

backseat_library(common_state FILES state/* DEPS common_os)
backseat_library(common_access FILES state/access/* DEPS common_crypto common_model PkgConfig::TOML)
backseat_library(common_journal FILES state/journal/*
  DEPS common_crypto common_model common_state SQLite3::SQLite3 ZLIB::ZLIB)
backseat_library(common_rpc RPC FILES rpc/*
  DEPS common_crypto common_model common_state ipc_stubs gRPC::grpc++_reflection)

# The coordinator links neither of these.
backseat_library(common_macos FILES macos/* EXCEPT ${os} DEPS common_model common_os ${frameworks})
if(LINUX)
  pkg_check_modules(XCB_COMMON REQUIRED IMPORTED_TARGET GLOBAL xcb xcb-randr xcb-res)
  backseat_library(common_x11 FILES x11/* DEPS common_model common_os PkgConfig::XCB_COMMON)
  backseat_library(common_wayland FILES wayland/* DEPS common_os proxy_messages wayland_protocols)
  backseat_library(common_wayland_session FILES wayland/session/* DEPS common_wayland common_x11)
endif()
