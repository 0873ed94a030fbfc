cmake_minimum_required(VERSION 3.25.0)
project(consumer LANGUAGES ${LANGUAGE})

find_package(atomspan 0.1 REQUIRED)
set_source_files_properties(main.cpp PROPERTIES LANGUAGE ${LANGUAGE})
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE atomspan::atomspan)
