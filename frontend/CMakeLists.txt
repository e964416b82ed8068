saltus_add_layer(frontend saltus::discrete)

find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
target_link_libraries(saltus_frontend PRIVATE
  $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_source_files_properties(report/summary_json.cpp PROPERTIES
  COMPILE_DEFINITIONS SALTUS_VERSION="${PROJECT_VERSION}")
# These run once and are slow to optimise.
set_source_files_properties(cli/arguments.cpp report/comparison_files.cpp
  report/summary_json.cpp PROPERTIES COMPILE_OPTIONS -O0)

# libSBML's own CMake files need the headers of libraries that we never include.
find_path(SBML_INCLUDE_DIR sbml/packages/comp/extension/CompExtension.h)
find_library(SBML_LIBRARY sbml)
file(GLOB sbml_sources CONFIGURE_DEPENDS sbml/translation/*.cpp)
if(SBML_INCLUDE_DIR AND SBML_LIBRARY)
  target_include_directories(saltus_frontend SYSTEM PRIVATE ${SBML_INCLUDE_DIR})
  target_link_libraries(saltus_frontend PRIVATE ${SBML_LIBRARY})
  set_source_files_properties(sbml/load.cpp PROPERTIES COMPILE_DEFINITIONS SALTUS_HAS_LIBSBML)
  set_source_files_properties(${sbml_sources} PROPERTIES COMPILE_OPTIONS -O1)
else()
  message(STATUS "libSBML with its comp package was not found: SBML files will be refused")
  set_source_files_properties(${sbml_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()

add_executable(saltus cli/main.cpp)
target_link_libraries(saltus PRIVATE saltus::frontend)
saltus_set_flags(saltus)
