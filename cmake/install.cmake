# What `cmake --install` adds to the layers, so that find_package(saltus) gives saltus::saltus.
include(CMakePackageConfigHelpers)

set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/saltus)
set(version_file ${PROJECT_BINARY_DIR}/saltus-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMinorVersion)

install(TARGETS saltus_all EXPORT saltus)
install(EXPORT saltus NAMESPACE saltus:: FILE saltus-targets.cmake DESTINATION ${destination})
install(FILES cmake/saltus-config.cmake ${version_file} DESTINATION ${destination})
install(FILES LICENSE TYPE DOC)
if(TARGET saltus)
  install(TARGETS saltus)
endif()
