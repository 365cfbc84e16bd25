find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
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

# Each folder's headers are reached through a link of their own, so a target can include only those
# of the layers that it names.
function(tokgate_headers_of target folder scope)
  set(links ${CMAKE_CURRENT_BINARY_DIR}/headers/${folder})
  file(MAKE_DIRECTORY ${links})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${links}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} ${links})
endfunction()

# tokgate_layer(FOLDER [USES LAYER...] [LINKS LIBRARY...]). Only layers above it can be named.
function(tokgate_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(tokgate_${folder} STATIC ${sources})
  tokgate_headers_of(tokgate_${folder} ${folder} PUBLIC)
  foreach(layer IN LISTS arg_USES)
    if(NOT TARGET tokgate_${layer})
      message(FATAL_ERROR "core/${folder} can't use core/${layer}, which comes after it")
    endif()
    target_link_libraries(tokgate_${folder} PRIVATE tokgate_${layer})
  endforeach()
  target_link_libraries(tokgate_${folder} PUBLIC tokgate_sdk fmt::fmt PRIVATE ${arg_LINKS})
  target_precompile_headers(tokgate_${folder} REUSE_FROM tokgate_headers)
endfunction()

tokgate_layer(model LINKS PkgConfig::re2)
tokgate_layer(disk USES model)
tokgate_layer(process USES model disk)
tokgate_layer(git USES model disk process)
tokgate_layer(input USES model disk LINKS simdjson::simdjson yaml-cpp::yaml-cpp ZLIB::ZLIB PkgConfig::zstd
  Threads::Threads)
tokgate_layer(host USES model disk process input LINKS Boost::headers PkgConfig::re2 ${CMAKE_DL_LIBS})
target_compile_definitions(tokgate_host PRIVATE BOOST_DLL_USE_STD_FS)
tokgate_layer(verify USES model disk process input host)
tokgate_layer(policy USES model disk input LINKS PkgConfig::re2)
tokgate_layer(baseline USES model disk git input)
tokgate_layer(judge USES model policy LINKS Boost::headers)
tokgate_layer(report USES model)

add_library(tokgate_layers INTERFACE)
foreach(layer model disk process git input host verify policy baseline judge report)
  target_link_libraries(tokgate_layers INTERFACE tokgate_${layer})
endforeach()

set(html ${CMAKE_CURRENT_SOURCE_DIR}/report/html)
file(READ ${html}/page.css style_sheet)
file(READ ${html}/page.js script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${html}/page.css ${html}/page.js)
configure_file(${html}/assets.hpp.in generated/html_assets.hpp @ONLY)
target_include_directories(tokgate_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(tokgate ${sources})
tokgate_headers_of(tokgate cli PRIVATE)
target_link_libraries(tokgate PRIVATE tokgate_layers Boost::program_options)
target_precompile_headers(tokgate REUSE_FROM tokgate_headers)
target_compile_definitions(tokgate PRIVATE
  TOKGATE_VERSION="${PROJECT_VERSION}"
  TOKGATE_PLUGIN_DIR="${TOKGATE_PLUGIN_DIR}"
  TOKGATE_POLICY_DIR="${TOKGATE_POLICY_DIR}"
  TOKGATE_TEMPLATE_DIR="${TOKGATE_TEMPLATE_DIR}")
# The generator expression keeps multi-config generators from adding a folder.
set_target_properties(tokgate PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin> INSTALL_RPATH_USE_LINK_PATH ON)
