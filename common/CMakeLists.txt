backseat_library(common
  SOURCES
    action_traits.cc clock.cc digest.cc ed25519.cc file_lock.cc files.cc geometry.cc grant.cc
    key_chord.cc logging.cc rect_clusters.cc spawn_parts.cc state_dir.cc stop_signals.cc
    unix_listener.cc utf8.cc
  DEPS ipc_messages OpenSSL::Crypto PkgConfig::SODIUM PkgConfig::UTF8PROC)

backseat_library(common_rpc RPC
  SOURCES rpc_status.cc service_flags.cc service_host.cc
  DEPS common ipc_stubs gRPC::grpc++_reflection)

add_subdirectory(ghost)
add_subdirectory(access)
add_subdirectory(window_list)
add_subdirectory(${BACKSEAT_PLATFORM})

backseat_test(common_test
  SOURCES geometry_test.cc grant_test.cc key_chord_test.cc utf8_test.cc
  DEPS common)

backseat_library(common_receipts
  SOURCES
    database.cc journal_audit.cc journal_checkpoint.cc journal_cut.cc journal_reader.cc
    journal_record.cc journal_schema.cc key_store.cc receipt.cc
  DEPS common SQLite::SQLite3 ZLIB::ZLIB)

backseat_test(receipt_test SOURCES journal_record_test.cc receipt_test.cc DEPS common_receipts)
