find_package(prometheus-cpp CONFIG REQUIRED)

# The layers, lowest first. Each may include only those that it names, and theirs.
backseat_library(coordinator_ops FILES ops/*
  DEPS common_model common_os prometheus-cpp::core prometheus-cpp::pull)
backseat_library(coordinator_ipc RPC FILES ipc/* DEPS common_rpc coordinator_ops)
backseat_library(coordinator_journal FILES journal/* EXCEPT journal/unreadable_folder_test.cc
  DEPS common_journal coordinator_ops)
backseat_library(coordinator_access FILES access/*
  DEPS common_access coordinator_ipc coordinator_journal)
backseat_library(coordinator_windows FILES windows/* DEPS coordinator_access)
backseat_library(coordinator_leases FILES leases/* DEPS coordinator_windows)
backseat_library(coordinator_watch FILES watch/* watch/*/* DEPS coordinator_leases)
backseat_library(coordinator_observe FILES observe/* DEPS coordinator_watch)
backseat_library(coordinator_act FILES act/* act/*/* DEPS coordinator_observe)
backseat_library(coordinator_api RPC FILES api/* DEPS api_stubs coordinator_act)

backseat_program(backseat-coordinator SOURCES main.cc DEPS coordinator_api)

# It stands in for a function of the C library, as only Linux's linker allows.
if(LINUX)
  backseat_test(unreadable_folder_test SOURCES journal/unreadable_folder_test.cc
    DEPS coordinator_journal)
endif()
