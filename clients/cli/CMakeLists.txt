find_package(nlohmann_json CONFIG REQUIRED)

backseat_library(cli_connection RPC SOURCES call_time.cc connection.cc DEPS common_rpc)

backseat_library(cli
  SOURCES
    access_commands.cc act.cc action_commands.cc address.cc client_flags.cc command.cc describe.cc
    desktop_commands.cc doctor_command.cc element_lookup.cc interruption.cc issuer.cc key_flags.cc
    locations.cc look_commands.cc manual_commands.cc operations_commands.cc output.cc programs.cc
    purge_command.cc recording_commands.cc request_commands.cc serve_commands.cc server_files.cc
    session_commands.cc settings.cc stop_commands.cc supervisor.cc values.cc verify_command.cc
    wait_command.cc watch_commands.cc
    confinement/app_rules.cc confinement/confined_apps.cc confinement/kept_modes.cc
    journal/chain_check.cc
    journal/entry_text.cc journal/journal_commands.cc journal/time_flag.cc journal/trace_page.cc
  DEPS cli_connection common_rpc common_access common_journal)
target_link_libraries(cli PRIVATE absl::time nlohmann_json::nlohmann_json)
add_subdirectory(${BACKSEAT_PLATFORM})

backseat_program(backseat SOURCES main.cc DEPS cli mcp)

backseat_test(cli_test
  SOURCES backoff_test.cc call_time_test.cc describe_test.cc element_lookup_test.cc values_test.cc
    confinement/app_rules_test.cc
  DEPS cli)
