backseat_library(capture_streams
  SOURCES
    listed_facts.cc screen_errors.cc stream_pool.cc streaming_platform.cc surface_stream.cc
  DEPS capture_core common_macos)
set_target_properties(capture_streams PROPERTIES UNITY_BUILD ON)

backseat_test(capture_streams_test
  SOURCES streaming_platform_test.cc surface_stream_test.cc
  DEPS capture_streams)
