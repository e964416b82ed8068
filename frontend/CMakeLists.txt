saltus_add_layer(frontend saltus::discrete)

find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
target_link_libraries(saltus_frontend PRIVATE
  $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_source_files_properties(report/summary_json.cpp PROPERTIES
  COMPILE_DEFINITIONS SALTUS_VERSION="${PROJECT_VERSION}")
# These run once and are slow to optimise.
set_source_files_properties(cli/arguments.cpp report/summary_json.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(saltus cli/main.cpp)
target_link_libraries(saltus PRIVATE saltus::frontend)
saltus_set_flags(saltus)
