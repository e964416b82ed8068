find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

add_library(test_support OBJECT support/heap_use.cpp)
target_compile_features(test_support PRIVATE cxx_std_20)
saltus_set_flags(test_support)

foreach(layer core continuous discrete frontend)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(NOT TARGET saltus::${layer} OR NOT sources)
    continue()
  endif()
  add_executable(${layer}_tests ${sources})
  target_link_libraries(${layer}_tests PRIVATE saltus::${layer} test_support GTest::gmock_main)
  target_include_directories(${layer}_tests PRIVATE .)
  saltus_set_flags(${layer}_tests)
  # The work is done in the library; unoptimised tests compile three times as fast.
  target_compile_options(${layer}_tests PRIVATE -O0)
  gtest_discover_tests(${layer}_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endforeach()

if(TARGET saltus)
  find_package(nlohmann_json REQUIRED CONFIG)
  target_link_libraries(frontend_tests PRIVATE nlohmann_json::nlohmann_json)
  add_dependencies(frontend_tests saltus)
  set_source_files_properties(frontend/report/browser_test.cpp PROPERTIES
    COMPILE_DEFINITIONS SALTUS_PROBE="${CMAKE_CURRENT_SOURCE_DIR}/frontend/report/probe.js")
  set_source_files_properties(frontend/cli/compare_test.cpp PROPERTIES
    COMPILE_DEFINITIONS SALTUS_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
  set_property(SOURCE frontend/cli/mpi_test.cpp frontend/cli/program_test.cpp
    frontend/cli/sweep_program_test.cpp
    PROPERTY COMPILE_DEFINITIONS SALTUS_PROGRAM="$<TARGET_FILE:saltus>")
  set_property(SOURCE frontend/cli/mpi_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS
    SALTUS_MPIEXEC="$<$<AND:$<TARGET_EXISTS:saltus_mpi>,$<BOOL:${MPIEXEC_EXECUTABLE}>>:${MPIEXEC_EXECUTABLE}>")
endif()

file(GLOB sbml_tests CONFIGURE_DEPENDS frontend/sbml/*.cpp)
if(TARGET saltus AND SBML_INCLUDE_DIR AND SBML_LIBRARY)
  target_include_directories(frontend_tests SYSTEM PRIVATE ${SBML_INCLUDE_DIR})
else()
  set_source_files_properties(${sbml_tests} PROPERTIES HEADER_FILE_ONLY ON)
endif()

# This one spends its time in inline code.
set_source_files_properties(core/calendar/memory_test.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_test(NAME Install.ServesAnotherProject COMMAND ${CMAKE_COMMAND}
  -DBUILD=${PROJECT_BINARY_DIR} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/install
  -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DFLAGS=${CMAKE_CXX_FLAGS}
  -P ${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.cmake)

# Never built: it tells lint and editors how these sources are compiled.
add_library(built_elsewhere OBJECT EXCLUDE_FROM_ALL install/user.cpp fuzz/csv.cpp fuzz/model.cpp)
target_link_libraries(built_elsewhere PRIVATE saltus::saltus)

if(TARGET saltus)
  find_program(SALTUS_DOCS_PYTHON python3 REQUIRED)
  file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
  foreach(page IN LISTS pages)
    cmake_path(GET page FILENAME name)
    add_test(NAME Snippets.${name} COMMAND ${SALTUS_DOCS_PYTHON}
      ${CMAKE_CURRENT_SOURCE_DIR}/docs/check_snippets.py $<TARGET_FILE:saltus> ${page})
    set_tests_properties(Snippets.${name} PROPERTIES TIMEOUT 300)
  endforeach()
endif()
