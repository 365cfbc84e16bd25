find_package(GTest CONFIG REQUIRED)
find_package(benchmark REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(test_libraries REQUIRED IMPORTED_TARGET re2 libzstd)
include(GoogleTest)

add_library(tokgate_test_support STATIC support/scratch.cpp support/reading.cpp support/shell.cpp)
target_include_directories(tokgate_test_support PUBLIC .)
target_link_libraries(tokgate_test_support PUBLIC tokgate_layers)
target_compile_definitions(tokgate_test_support PUBLIC
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}"
  CMAKE_PROGRAM="${CMAKE_COMMAND}" VERSION="${PROJECT_VERSION}"
  PLUGIN_DIR="${PROJECT_BINARY_DIR}/${TOKGATE_PLUGIN_DIR}"
  POLICY_DIR="${PROJECT_BINARY_DIR}/${TOKGATE_POLICY_DIR}")

# The unit tests replay what the fuzzers found, with any compiler.
add_library(tokgate_fuzz_targets STATIC fuzz/targets.cpp)
add_library(tokgate_fuzz_main OBJECT fuzz/main.cpp)
target_link_libraries(tokgate_fuzz_targets PUBLIC tokgate_test_support)
target_link_libraries(tokgate_fuzz_main PUBLIC tokgate_fuzz_targets)
if(TOKGATE_FUZZ)
  add_executable(tokgate_fuzz)
  target_link_libraries(tokgate_fuzz PRIVATE tokgate_fuzz_main)
  target_link_options(tokgate_fuzz PRIVATE -fsanitize=fuzzer)
  add_dependencies(tokgate_fuzz tokgate_plugins)
else()
  target_compile_options(tokgate_fuzz_targets PRIVATE -O0)
endif()

# test_plugin(FOLDER SOURCE [MACRO]) builds plugins/FOLDER/ID.so from plugins/ID.c or ID.cpp.
function(test_plugin folder source)
  cmake_path(GET source STEM id)
  tokgate_add_plugin(test-plugin-${folder} plugins/${source} NAME ${id}
    FOLDER ${CMAKE_CURRENT_BINARY_DIR}/plugins/${folder})
  target_compile_definitions(test-plugin-${folder} PRIVATE ${ARGN})
  set_target_properties(test-plugin-${folder} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
  set(test_plugins ${test_plugins} test-plugin-${folder} PARENT_SCOPE)
endfunction()
test_plugin(longer counter.c LONGER)
test_plugin(newer_abi counter.c NEWER_ABI)
test_plugin(no_entry counter.c NO_ENTRY)
# There is no entry point to export.
set_target_properties(test-plugin-no_entry PROPERTIES LINK_OPTIONS "")
test_plugin(abi-1.1 counter.c)
target_include_directories(test-plugin-abi-1.1 BEFORE PRIVATE plugins/abi-1.1)
test_plugin(rogue rogue.cpp)
test_plugin(anvil anvil.cpp)

# Only so that the compiler's warnings and the linter see them.
file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/plugins/templates/*.c*)
add_library(tokgate_templates OBJECT ${templates})
target_link_libraries(tokgate_templates PRIVATE tokgate::sdk)
target_compile_options(tokgate_templates PRIVATE -O0)

# `real` needs llama.cpp, act and other programs on PATH, so ci/test runs it only when asked to.
set(suites unit e2e real)
find_package(rapidcheck CONFIG QUIET)
if(rapidcheck_FOUND)
  list(APPEND suites properties)
elseif(APPLE)
  message(WARNING "Homebrew has no RapidCheck, so the property tests are left out")
else()
  message(FATAL_ERROR "The tests need RapidCheck (librapidcheck-dev)")
endif()

tokgate_precompile(tokgate_test_headers <filesystem> <gmock/gmock.h> <gtest/gtest.h>)
target_link_libraries(tokgate_test_headers PRIVATE GTest::gmock_main)
target_compile_options(tokgate_test_headers PRIVATE -O0)

get_target_property(layer_objects tokgate_layers INTERFACE_LINK_LIBRARIES)
list(TRANSFORM layer_objects REPLACE .+ "$<TARGET_OBJECTS:\\0>")

foreach(suite IN LISTS suites)
  add_executable(${suite}_tests)
  tokgate_sources(${suite}_tests ${suite} 13)
  target_link_libraries(${suite}_tests PRIVATE
    tokgate_test_support GTest::gmock_main ZLIB::ZLIB PkgConfig::test_libraries)
  # Optimising the tests' own code would double their build time, and gain nothing.
  target_compile_options(${suite}_tests PRIVATE -O0)
  # The linker keeps the first instance of a template, so the optimised ones go first.
  target_link_options(${suite}_tests PRIVATE ${layer_objects})
  target_precompile_headers(${suite}_tests REUSE_FROM tokgate_test_headers)
  add_dependencies(${suite}_tests tokgate ${test_plugins})
  set(properties TIMEOUT 300)
  if(suite STREQUAL real)
    # One of them builds tokgate.
    set(properties TIMEOUT 1200 FIXTURES_REQUIRED packages)
  endif()
  gtest_discover_tests(${suite}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES ${properties} LABELS ${suite})
endforeach()
add_test(NAME MakePackages COMMAND ${PROJECT_SOURCE_DIR}/ci/package ${PROJECT_BINARY_DIR}/packages)
set_tests_properties(MakePackages PROPERTIES LABELS real FIXTURES_SETUP packages
  ENVIRONMENT TOKGATE_BUILD_DIR=${PROJECT_BINARY_DIR})
target_link_libraries(unit_tests PRIVATE tokgate_fuzz_targets)
if(rapidcheck_FOUND)
  target_link_libraries(properties_tests PRIVATE rapidcheck)
endif()

# ThreadSanitizer needs all code built for it, so this has its own copy of the little that it tests.
add_executable(threads_tests EXCLUDE_FROM_ALL
  threads/read_ahead_test.cpp ${PROJECT_SOURCE_DIR}/core/input/read_ahead.cpp)
target_include_directories(threads_tests PRIVATE ${PROJECT_SOURCE_DIR}/core)
target_compile_options(threads_tests PRIVATE -fsanitize=thread -O1 -g1)
target_link_options(threads_tests PRIVATE -fsanitize=thread)
target_link_libraries(threads_tests PRIVATE GTest::gtest_main)

file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(tokgate_bench ${sources})
target_link_libraries(tokgate_bench PRIVATE tokgate_test_support benchmark::benchmark_main)
add_dependencies(tokgate_bench tokgate)
# Only that each still runs.
add_test(NAME Benchmarks COMMAND tokgate_bench --benchmark_min_time=0 --benchmark_filter=-MB:500)
set_tests_properties(Benchmarks PROPERTIES LABELS bench)
