saltus_add_layer(frontend saltus::discrete)

find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
target_link_libraries(saltus_frontend PRIVATE
  $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_source_files_properties(report/summary_json.cpp PROPERTIES
  COMPILE_DEFINITIONS SALTUS_VERSION="${PROJECT_VERSION}")
# These run once and are slow to optimise.
set_source_files_properties(cli/arguments.cpp report/comparison_files.cpp
  report/summary_json.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

# libSBML's own CMake files need the headers of libraries that we never include.
find_path(SBML_INCLUDE_DIR sbml/packages/comp/extension/CompExtension.h)
find_library(SBML_LIBRARY sbml)
file(GLOB sbml_sources CONFIGURE_DEPENDS sbml/translation/*.cpp)
if(SBML_INCLUDE_DIR AND SBML_LIBRARY)
  target_include_directories(saltus_frontend SYSTEM PRIVATE ${SBML_INCLUDE_DIR})
  target_link_libraries(saltus_frontend PRIVATE ${SBML_LIBRARY})
  set_source_files_properties(sbml/load.cpp PROPERTIES COMPILE_DEFINITIONS SALTUS_HAS_LIBSBML)
  set_source_files_properties(${sbml_sources} PROPERTIES
    COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
else()
  message(STATUS "libSBML with its comp package was not found: SBML files will be refused")
  set_source_files_properties(${sbml_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()

# The report's page carries Chart.js inside it, so that it works offline.
find_file(SALTUS_CHART_JS NAMES chart.min.js REQUIRED
  PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH} PATH_SUFFIXES share/javascript/chart.js
  DOC "The minified build of Chart.js 3 (Debian: libjs-chart.js)")
set(assets ${CMAKE_CURRENT_SOURCE_DIR}/report/page/assets)
set(embedder ${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake)
file(GLOB asset_files CONFIGURE_DEPENDS ${assets}/*)
add_custom_command(OUTPUT page_template.cpp DEPENDS ${asset_files} ${embedder} ${SALTUS_CHART_JS}
  COMMAND ${CMAKE_COMMAND} -DASSETS=${assets} -DCHART_JS=${SALTUS_CHART_JS}
          -DOUTPUT=page_template.cpp -P ${embedder} VERBATIM)
target_sources(saltus_frontend PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp PROPERTIES
  COMPILE_OPTIONS -Wno-overlength-strings)

add_executable(saltus cli/main.cpp)
target_link_libraries(saltus PRIVATE saltus::frontend)
saltus_set_flags(saltus)

target_link_libraries(saltus_frontend PRIVATE ${CMAKE_DL_LIBS})
add_subdirectory(mpi)
if(SALTUS_PYTHON)
  add_subdirectory(python)
endif()
