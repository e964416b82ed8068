# A user's project, built against an installed Saltus.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES CXX)

find_package(saltus 0.1 REQUIRED PATHS ${SALTUS_PREFIX} NO_DEFAULT_PATH)

add_executable(user user.cpp)
target_link_libraries(user PRIVATE saltus::saltus)
