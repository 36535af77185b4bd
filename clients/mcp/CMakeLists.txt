backseat_library(mcp
  SOURCES arguments.cc desktop_tools.cc mcp_command.cc protocol.cc replies.cc stdio_server.cc
  DEPS cli)

backseat_test(mcp_test
  SOURCES arguments_test.cc protocol_test.cc
  DEPS mcp)
