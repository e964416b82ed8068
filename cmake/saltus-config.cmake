include(CMakeFindDependencyMacro)
find_dependency(Eigen3 NO_MODULE)
find_dependency(Boost 1.74 CONFIG)
find_dependency(fmt)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/saltus-targets.cmake)
