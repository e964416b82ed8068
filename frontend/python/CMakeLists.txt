# A part of the top project or, to spare compiling the engine again, a project of its own that uses
# an installed Saltus.
cmake_minimum_required(VERSION 3.22)
if(NOT TARGET saltus::frontend)
  project(saltus_python LANGUAGES CXX)
  find_package(saltus REQUIRED CONFIG)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind REQUIRED CONFIG)

nanobind_add_module(saltus_python NB_SUPPRESS_WARNINGS module.cpp calls.cpp options.cpp)
set_target_properties(saltus_python PROPERTIES OUTPUT_NAME _engine INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(saltus_python PRIVATE saltus::frontend)
target_compile_options(saltus_python PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
# The engine's own calls need no detour through a table of exported symbols.
target_link_options(saltus_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
install(TARGETS saltus_python LIBRARY DESTINATION saltus COMPONENT python EXCLUDE_FROM_ALL)
