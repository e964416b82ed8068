# MPI is kept in a module of its own, so that the command starts, and can be packaged, without it.
set(SALTUS_MPI AUTO CACHE STRING "Let the command share its work over MPI: AUTO, ON or OFF")
set(MPI_CXX_SKIP_MPICXX ON)
if(SALTUS_MPI STREQUAL AUTO)
  # The next build looks again once MPI has been installed or removed.
  file(GLOB wrapper CONFIGURE_DEPENDS /usr/bin/mpicxx)
  find_program(found_wrapper NAMES mpicxx mpic++ CC NO_CACHE)
  if(found_wrapper)
    find_package(MPI COMPONENTS CXX)
  endif()
elseif(SALTUS_MPI)
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()

set(module_folder ${PROJECT_BINARY_DIR}/lib/saltus)
if(NOT MPI_CXX_FOUND)
  message(STATUS "Building without MPI")
  file(REMOVE ${module_folder}/mpi.so)
  return()
endif()

add_library(saltus_mpi MODULE main.cpp)
set_target_properties(saltus_mpi PROPERTIES PREFIX "" OUTPUT_NAME mpi SUFFIX .so
  LIBRARY_OUTPUT_DIRECTORY ${module_folder} INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(saltus_mpi PRIVATE MPI::MPI_CXX)
target_include_directories(saltus_mpi PRIVATE
  $<TARGET_PROPERTY:saltus_core,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_features(saltus_mpi PRIVATE cxx_std_20)
saltus_set_flags(saltus_mpi)
add_dependencies(saltus saltus_mpi)
# The command looks for it at ../lib/saltus from its own place.
cmake_path(GET CMAKE_INSTALL_BINDIR PARENT_PATH prefix)
cmake_path(APPEND prefix lib saltus OUTPUT_VARIABLE destination)
install(TARGETS saltus_mpi LIBRARY DESTINATION ${destination})
