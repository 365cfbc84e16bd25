find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET GLOBAL re2)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
# Before 0.8 its target has no namespace.
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

add_subdirectory(sdk)

tokgate_precompile(tokgate_headers <filesystem> <fmt/format.h> <functional>)
target_link_libraries(tokgate_headers PRIVATE fmt::fmt)

# A folder is a library, and may use only those that are defined above it.
function(tokgate_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(tokgate_${name} STATIC ${sources})
  target_link_libraries(tokgate_${name} PUBLIC ${ARGN})
  target_precompile_headers(tokgate_${name} REUSE_FROM tokgate_headers)
endfunction()

tokgate_layer(model tokgate_sdk fmt::fmt)
target_include_directories(tokgate_model PUBLIC .)
tokgate_layer(disk tokgate_model)
tokgate_layer(process tokgate_disk)
tokgate_layer(git tokgate_process)
tokgate_layer(input tokgate_disk PRIVATE simdjson::simdjson yaml-cpp::yaml-cpp ZLIB::ZLIB PkgConfig::zstd)
tokgate_layer(host tokgate_input tokgate_process PRIVATE Boost::headers PkgConfig::re2 ${CMAKE_DL_LIBS})
target_compile_definitions(tokgate_host PRIVATE BOOST_DLL_USE_STD_FS)
tokgate_layer(verify tokgate_host)
tokgate_layer(policy tokgate_input PRIVATE PkgConfig::re2)
tokgate_layer(baseline tokgate_input)
tokgate_layer(judge tokgate_policy PRIVATE Boost::headers)
tokgate_layer(report tokgate_model)

set(html ${CMAKE_CURRENT_SOURCE_DIR}/report/html)
file(READ ${html}/page.css style_sheet)
file(READ ${html}/page.js script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${html}/page.css ${html}/page.js)
configure_file(${html}/assets.hpp.in generated/html_assets.hpp @ONLY)
target_include_directories(tokgate_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(tokgate ${sources})
target_link_libraries(tokgate PRIVATE
  tokgate_verify tokgate_git tokgate_baseline tokgate_judge tokgate_report Boost::program_options)
target_precompile_headers(tokgate REUSE_FROM tokgate_headers)
target_compile_definitions(tokgate PRIVATE
  TOKGATE_VERSION="${PROJECT_VERSION}"
  TOKGATE_PLUGIN_DIR="${TOKGATE_PLUGIN_DIR}"
  TOKGATE_POLICY_DIR="${TOKGATE_POLICY_DIR}"
  TOKGATE_TEMPLATE_DIR="${TOKGATE_TEMPLATE_DIR}")
# The generator expression keeps multi-config generators from adding a folder.
set_target_properties(tokgate PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin> INSTALL_RPATH_USE_LINK_PATH ON)
