backseat_library(common_ghost
  SOURCES ghost_cursor.cc ghost_painter.cc
  DEPS api_messages)

backseat_test(ghost_test SOURCES ghost_test.cc DEPS common_ghost)
