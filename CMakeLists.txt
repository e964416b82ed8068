cmake_minimum_required(VERSION 3.22)
project(saltus VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A hybrid discrete/continuous simulation engine")

option(SALTUS_FRONTEND "Build the model language and the saltus command" ${PROJECT_IS_TOP_LEVEL})
option(SALTUS_PYTHON "Build the Python module, as pip does" OFF)
option(SALTUS_TESTS "Build the tests and examples" OFF)
option(SALTUS_BENCHMARKS "Build the benchmarks" OFF)
option(SALTUS_FUZZ "Build the libFuzzer programs; needs Clang" OFF)
option(SALTUS_NATIVE "Optimise for this machine's CPU" OFF)
option(SALTUS_STRICT "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(PROJECT_IS_TOP_LEVEL)
  string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

include(GNUInstallDirs)
include(cmake/layers.cmake)

saltus_add_layer(core fmt::fmt Boost::headers Threads::Threads)
saltus_add_layer(continuous saltus::core Eigen3::Eigen)
# Guarding complex arithmetic against infinities slows the solves; -O3 only slows the build.
set_source_files_properties(continuous/steppers/shifted_lu.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>;$<$<CONFIG:Release>:-O2>")
# A vector load stalls on the two scalar stores that have just put a stage's rates there.
set_source_files_properties(continuous/ode/sliced_block.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>;-fno-tree-vectorize;-fno-tree-slp-vectorize")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # Eigen's kernels set off false warnings in this compiler's own AVX-512 header.
  file(GLOB steppers continuous/steppers/*.cpp)
  set_property(SOURCE ${steppers} APPEND PROPERTY COMPILE_OPTIONS -Wno-maybe-uninitialized)
endif()
saltus_add_layer(discrete saltus::continuous)
# Packing the clock and the draws into one vector makes each wait for the other.
set_source_files_properties(discrete/reactions/inner_loop.cpp PROPERTIES
  COMPILE_OPTIONS -fno-tree-slp-vectorize)
# These have flags of their own, or little use for the precompiled headers.
file(GLOB apart core/cluster/*.cpp core/data/*.cpp)
set_source_files_properties(${apart} continuous/steppers/shifted_lu.cpp
  continuous/ode/sliced_block.cpp discrete/reactions/inner_loop.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
if(SALTUS_FRONTEND)
  add_subdirectory(frontend)
endif()

if(SALTUS_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()
if(SALTUS_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(SALTUS_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()

include(cmake/install.cmake)
# A package must run on any CPU of the family.
if(PROJECT_IS_TOP_LEVEL AND NOT SALTUS_NATIVE)
  include(cmake/package.cmake)
endif()
