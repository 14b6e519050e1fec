cmake_minimum_required(VERSION 3.25)
project(tenure VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, or Debug to compile fastest" FORCE)
endif()

include(cmake/flags.cmake)
include(cmake/folders.cmake)

set(Boost_USE_STATIC_LIBS ON)  # two fewer to load at each command
find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(fmt REQUIRED)
find_package(GTest)
find_package(Threads REQUIRED)

enable_testing()
precompiled(common)
add_folders(src)
if(GTest_FOUND)
  precompiled(common_for_tests <gmock/gmock.h> <gtest/gtest.h>)
  target_link_libraries(common_for_tests PRIVATE GTest::gmock)
  # Optimising test bodies would double their build time and gain nothing.
  target_compile_options(common_for_tests PRIVATE -O0)
  add_folders(tests)
endif()
add_folders(bench)
include(cmake/package.cmake)
