cmake_minimum_required(VERSION 3.22)
project(tokgate VERSION 0.1.0 LANGUAGES C CXX)

option(TOKGATE_TESTS "Build the tests and benchmarks" OFF)
option(TOKGATE_WERROR "Treat warnings as errors" "$ENV{TOKGATE_WERROR}")
option(TOKGATE_UNITY "Compile the sources of a layer together" ON)
option(TOKGATE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TOKGATE_FUZZ "With the tests, also build the libFuzzer program. It needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  # -O3 would only lengthen the build.
  string(REPLACE "-O3" "-O2" flags "${CMAKE_CXX_FLAGS_RELEASE}")
  set(CMAKE_CXX_FLAGS_RELEASE "${flags}" CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees overlapping copies in plain std::string concatenation (its bug 105329).
  add_compile_options(-Wno-restrict)
endif()
if(TOKGATE_WERROR)
  add_compile_options(-Werror)
endif()
if(TOKGATE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
  add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS TOKGATE_SANITIZE)
  add_link_options(${sanitizers})
  # Newer kernels may place a position-independent program where older runtimes keep their heap.
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -no-pie")
endif()
if(TOKGATE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# The program finds these from its own place, so an installation can be moved. The build folder is
# laid out the same way, and works without being installed.
set(TOKGATE_PLUGIN_DIR lib/tokgate/plugins)
set(TOKGATE_POLICY_DIR share/tokgate/policies)
set(TOKGATE_TEMPLATE_DIR share/tokgate/templates)

# Headers take most of a small file's compile time. Targets share these with REUSE_FROM, for which
# their flags must agree; some libraries would add -pthread to only some of them.
add_compile_options(-pthread)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_custom_target(tokgate_precompiled)
function(tokgate_precompile target)
  add_library(${target} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  add_dependencies(tokgate_precompiled ${target})
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <cmath> <map> <memory> <optional> <set> <span> <string> <vector> ${ARGN})
endfunction()

# tokgate_sources(TARGET FOLDER [BATCH_SIZE]) adds the folder's sources as a unity build, in which
# they share their templates' instances. CMake's own writes absolute paths, which defeat ccache.
function(tokgate_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  if(NOT TOKGATE_UNITY)
    target_sources(${target} PRIVATE ${sources})
    return()
  endif()
  list(TRANSFORM sources REPLACE .+ "#include \"\\0\"\n")
  list(LENGTH sources count)
  set(size ${ARGN} ${count})
  list(GET size 0 size)
  math(EXPR last "${count} - 1")
  foreach(first RANGE 0 ${last} ${size})
    list(SUBLIST sources ${first} ${size} batch)
    list(JOIN batch "" batch)
    file(CONFIGURE OUTPUT unity/${target}-${first}.cpp CONTENT "@batch@" @ONLY)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/unity/${target}-${first}.cpp)
  endforeach()
endfunction()

add_subdirectory(core)
add_subdirectory(plugins)
add_dependencies(tokgate tokgate_plugins)

file(GLOB policies CONFIGURE_DEPENDS policies/*.yaml)
foreach(policy IN LISTS policies)
  cmake_path(GET policy FILENAME name)
  configure_file(${policy} ${TOKGATE_POLICY_DIR}/${name} COPYONLY)
endforeach()
install(FILES ${policies} DESTINATION ${TOKGATE_POLICY_DIR})
configure_file(policies/policy.schema.json share/tokgate/policy.schema.json COPYONLY)
install(FILES policies/policy.schema.json DESTINATION share/tokgate)

include(ci/packaging.cmake)

if(TOKGATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
