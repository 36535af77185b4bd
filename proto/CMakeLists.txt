set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# Makes the libraries ${name}_messages and ${name}_stubs. The stubs are apart so
# that code which only handles messages never sees gRPC's headers.
function(backseat_protos name folder)
  cmake_parse_arguments(ARG "" "" "MESSAGES;SERVICES;DEPS" ${ARGN})
  foreach(stem IN LISTS ARG_MESSAGES ARG_SERVICES)
    list(APPEND protos ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/${stem}.proto)
    list(APPEND messages ${generated}/${folder}/${stem}.pb.cc ${generated}/${folder}/${stem}.pb.h)
  endforeach()
  foreach(stem IN LISTS ARG_SERVICES)
    list(APPEND stubs
         ${generated}/${folder}/${stem}.grpc.pb.cc ${generated}/${folder}/${stem}.grpc.pb.h)
  endforeach()
  add_custom_command(
    OUTPUT ${messages} ${stubs}
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated}
            --grpc_out=${generated} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
            ${protos}
    DEPENDS ${protos})
  backseat_library(${name}_messages SOURCES ${messages} DEPS ${ARG_DEPS})
  target_include_directories(${name}_messages SYSTEM PUBLIC ${generated})
  if(stubs)
    backseat_library(${name}_stubs RPC SOURCES ${stubs} DEPS ${name}_messages)
  endif()
endfunction()

backseat_protos(api backseat/v1
  MESSAGES action app ask element event file geometry journal observation receipt recording result
           secret session statement stop stream takeover wait window
  SERVICES desktop)
backseat_protos(ipc backseat/ipc/v1
  MESSAGES target tree video
  SERVICES capture control input
  DEPS api_messages)
if(LINUX)
  backseat_protos(proxy backseat/proxy/v1 MESSAGES proxy)
endif()
