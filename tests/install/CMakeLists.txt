cmake_minimum_required(VERSION 3.16)
project(user C)

find_package(anywarp 0.1 REQUIRED)
add_executable(sort-shared sort.c)
target_link_libraries(sort-shared anywarp::anywarp)

add_executable(sort-static sort.c)
target_link_libraries(sort-static anywarp::static)
