# The flags of every target that this project builds. None of them reaches a user's targets.
function(saltus_set_flags target)
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    # libstdc++ 12's stable_sort calls a function that it has deprecated, and Clang reports that.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
    $<$<BOOL:${SALTUS_STRICT}>:-Werror>
    $<$<BOOL:${SALTUS_NATIVE}>:-march=native>)
endfunction()

# saltus::saltus stands for all layers.
add_library(saltus_all INTERFACE)
add_library(saltus::saltus ALIAS saltus_all)
set_target_properties(saltus_all PROPERTIES EXPORT_NAME saltus)

# Makes the library saltus::<layer> from the folder of that name. It sees its own headers as
# <saltus/layer/...> and those of the layers that it links to, so includes can only point down.
function(saltus_add_layer layer)
  set(folder ${PROJECT_SOURCE_DIR}/${layer})
  set(headers ${PROJECT_BINARY_DIR}/include/${layer})
  file(MAKE_DIRECTORY ${headers}/saltus)
  file(CREATE_LINK ${folder} ${headers}/saltus/${layer} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$|/frontend/python/[^/]*$")
  add_library(saltus_${layer} STATIC ${sources})
  add_library(saltus::${layer} ALIAS saltus_${layer})
  # A layer may end up in a shared library, as it does for Python, and be no slower for it.
  set_target_properties(saltus_${layer} PROPERTIES
    EXPORT_NAME ${layer} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(saltus_${layer} PRIVATE -fno-semantic-interposition)
  target_compile_features(saltus_${layer} PUBLIC cxx_std_20)
  target_include_directories(saltus_${layer} PUBLIC
    $<BUILD_INTERFACE:${headers}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(saltus_${layer} PUBLIC ${ARGN})
  target_link_libraries(saltus_all INTERFACE saltus_${layer})
  saltus_set_flags(saltus_${layer})
  # Reading these took nearly half of the build.
  target_precompile_headers(saltus_${layer} PRIVATE <algorithm> <map> <unordered_set> <variant>
    <fmt/core.h> <saltus/core/compiler.hpp> <saltus/core/simulation.hpp>)
  if(Eigen3::Eigen IN_LIST ARGN)
    # Eigen picks its alignment, and so its allocator, from -march. Were that to differ between the
    # library and a program, one would free the other's vectors wrongly.
    target_compile_definitions(saltus_${layer} PUBLIC
      EIGEN_MAX_ALIGN_BYTES=64 EIGEN_MAX_STATIC_ALIGN_BYTES=64)
  endif()

  install(TARGETS saltus_${layer} EXPORT saltus)
  install(DIRECTORY ${folder} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/saltus
          FILES_MATCHING PATTERN "*.hpp" PATTERN python EXCLUDE)
endfunction()
