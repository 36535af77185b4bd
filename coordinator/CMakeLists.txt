find_package(prometheus-cpp CONFIG REQUIRED)
find_library(YUV_LIBRARY yuv REQUIRED)

backseat_library(coordinator
  SOURCES
    coordinator.cc
    access/caller.cc access/gatekeeper.cc access/permissions.cc access/stored_results.cc
    access/usage.cc
    act/action_run.cc act/action_run_checks.cc act/actor.cc act/dispatch.cc act/evidence.cc
    act/intent.cc act/leaseless.cc act/leaseless_run.cc act/refusal.cc act/running_requests.cc
    act/settling.cc act/turns.cc
    api/action_checks.cc api/command_checks.cc api/field_checks.cc api/request_checks.cc
    apps/app_list.cc apps/launched_apps.cc
    events/action_events.cc events/event_hub.cc events/event_stream.cc events/window_events.cc
    frames/frame_feed.cc frames/frame_stream.cc frames/subscription.cc
    guard/content_guard.cc guard/pixel_verdict.cc guard/target_context.cc guard/text_verdict.cc
    guard/tree_verdict.cc
    leases/holds.cc leases/lease_table.cc
    observe/capture_memory.cc observe/conditions.cc observe/element_list.cc observe/observer.cc
    observe/tree_diff.cc observe/tree_reply.cc observe/tree_text.cc observe/waiter.cc
    operations/fleet.cc operations/health.cc operations/metrics.cc
    recordings/mp4_fragments.cc recordings/recorder.cc recordings/recording_store.cc
    recordings/recordings.cc recordings/video_canvas.cc recordings/video_encoder.cc
    sessions/session_rules.cc sessions/session_table.cc
    stop/stop_file.cc stop/stop_switch.cc
    storage/content_store.cc storage/journal.cc storage/journal_access.cc storage/receipt_signer.cc
    storage/reply_content.cc storage/state.cc
    windows/dialogs.cc windows/target.cc windows/window_filter.cc windows/window_selector.cc
  DEPS common_access common_overlay common_journal ${YUV_LIBRARY})
target_link_libraries(coordinator PRIVATE prometheus-cpp::core prometheus-cpp::pull)

# Streams, events and recordings are compiled as one.
get_target_property(watching coordinator SOURCES)
list(FILTER watching INCLUDE REGEX "^(events|frames|recordings)/")
set_source_files_properties(${watching} PROPERTIES UNITY_GROUP watching)
set_target_properties(coordinator PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

backseat_library(coordinator_links RPC SOURCES links/grpc_link.cc DEPS coordinator common_rpc)
backseat_test(links_test SOURCES links/grpc_link_test.cc DEPS coordinator_links)

backseat_program(backseat-coordinator
  SOURCES api/desktop_service.cc api/identity.cc api/tls_port.cc main.cc
  DEPS coordinator coordinator_links api_stubs)

backseat_test(coordinator_test
  SOURCES
    access/access_test.cc act/evidence_test.cc act/intent_test.cc act/turns_test.cc
    access/gatekeeper_test.cc access/reach_test.cc events/events_test.cc guard/verdict_test.cc
    frames/subscription_test.cc leases/lease_table_test.cc observe/tree_reply_test.cc
    operations/fleet_test.cc recordings/recording_store_test.cc sessions/session_table_test.cc
    stop/stop_switch_test.cc windows/window_filter_test.cc
  DEPS coordinator)

# It stands in for a function of the C library, as only Linux's linker allows.
if(NOT APPLE)
  backseat_test(unreadable_folder_test SOURCES storage/unreadable_folder_test.cc DEPS coordinator)
endif()
