# `cpack` makes a Debian package of all that `cmake --install` gives.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Saltus project")
set(CPACK_PACKAGE_DESCRIPTION
  "The saltus command, and the C++ library with its headers and CMake package.
The reports embed Chart.js, copyright the Chart.js Contributors, under the MIT licence.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libboost-dev (>= 1.74), libeigen3-dev, libfmt-dev")
if(SBML_LIBRARY)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libsbml5-dev")
endif()
include(CPack)
