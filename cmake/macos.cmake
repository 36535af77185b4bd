# What a Mac adds: Objective-C++ under ARC, and libraries from Homebrew.

enable_language(OBJCXX)
set(CMAKE_OBJCXX_STANDARD 20)
set(CMAKE_OBJCXX_STANDARD_REQUIRED ON)
set(CMAKE_OBJCXX_EXTENSIONS OFF)
set(CMAKE_OBJCXX_FLAGS_RELEASE ${CMAKE_CXX_FLAGS_RELEASE})
add_compile_options($<$<COMPILE_LANGUAGE:OBJCXX>:-fobjc-arc> -Werror=unguarded-availability-new)
# ccache needs this of clang, or a header's new time spoils a cached precompiled header.
add_compile_options("SHELL:-Xclang -fno-pch-timestamp")

find_program(BREW brew REQUIRED)
execute_process(COMMAND ${BREW} --prefix OUTPUT_VARIABLE brew_prefix
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
list(APPEND CMAKE_PREFIX_PATH ${brew_prefix})
# Apple's own SQLite turns a full sync into a mere barrier.
find_path(SQLite3_INCLUDE_DIR sqlite3.h PATHS ${brew_prefix}/opt/sqlite/include NO_DEFAULT_PATH REQUIRED)
find_library(SQLite3_LIBRARY sqlite3 PATHS ${brew_prefix}/opt/sqlite/lib NO_DEFAULT_PATH REQUIRED)
# deploy/macos/libraries.py renames the libraries that a program loads.
add_link_options(LINKER:-headerpad_max_install_names)

# Homebrew has no libyuv, so it is built from its makers' repository.
include(FetchContent)
FetchContent_Declare(libyuv EXCLUDE_FROM_ALL
  GIT_REPOSITORY https://chromium.googlesource.com/libyuv/libyuv
  GIT_TAG deeb764bb92b6305ee0cb5dae7a5940fdb457fa9)
block()
  set(CMAKE_CXX_FLAGS_RELEASE "-O3 -DNDEBUG")
  set(CMAKE_DISABLE_FIND_PACKAGE_JPEG ON)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
  FetchContent_MakeAvailable(libyuv)
  target_include_directories(yuv SYSTEM INTERFACE ${libyuv_SOURCE_DIR}/include)
endblock()
# With this set, find_library searches no further.
set(YUV_LIBRARY yuv)

# Header-only libraries, which on Linux are on the compiler's own path.
include_directories(SYSTEM ${brew_prefix}/include)
