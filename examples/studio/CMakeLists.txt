# A studio's own action and profile, in its own program and in its own build of the daemon.
cmake_minimum_required(VERSION 4.4)
project(Studio LANGUAGES CXX)

set(TROUPE_GIT "" CACHE STRING "Fetch Troupe from this repository, instead of finding an installed one")
set(TROUPE_TAG main CACHE STRING "What to check out of it")
if(TROUPE_GIT)
  include(FetchContent)
  FetchContent_Declare(Troupe GIT_REPOSITORY "${TROUPE_GIT}" GIT_TAG "${TROUPE_TAG}")
  FetchContent_MakeAvailable(Troupe)
elseif(NOT TARGET Troupe::engine)
  find_package(Troupe 0.1 CONFIG REQUIRED)
endif()

# An object library, since a linker drops from an archive any file that only registers something.
add_library(studio_rules OBJECT boast.cpp pacer.cpp)
target_link_libraries(studio_rules PRIVATE Troupe::engine)

add_executable(studio_game game.cpp)
target_link_libraries(studio_game PRIVATE studio_rules Troupe::engine)

add_executable(studio_daemon)
target_link_libraries(studio_daemon PRIVATE studio_rules Troupe::daemon)
