backseat_library(common_window_list
  SOURCES attachments.cc listed_window.cc
  DEPS common)
set_target_properties(common_window_list PROPERTIES UNITY_BUILD ON)

backseat_test(window_list_test
  SOURCES window_list_test.cc
  DEPS common_window_list)
