# A user's project. It finds the Saltus installed in SALTUS_PREFIX, or else fetches SALTUS_GIT.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES CXX)

if(SALTUS_PREFIX)
  find_package(saltus 0.1 REQUIRED PATHS ${SALTUS_PREFIX} NO_DEFAULT_PATH)
else()
  include(FetchContent)
  FetchContent_Declare(saltus GIT_REPOSITORY ${SALTUS_GIT} GIT_TAG ${SALTUS_COMMIT})
  FetchContent_MakeAvailable(saltus)
endif()

add_executable(user user.cpp)
target_link_libraries(user PRIVATE saltus::saltus)
