find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET GLOBAL re2)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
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
  set(links ${CMAKE_CURRENT_BINARY_DIR}/headers/${target})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${links}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${links}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} ${links})
endfunction()

add_library(tokgate_layers INTERFACE)

# tokgate_layer(FOLDER [USES LAYER...] [LINKS LIBRARY...]). Only layers above it can be named.
function(tokgate_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
  string(REPLACE / _ target tokgate_${folder})
  add_library(${target} STATIC)
  tokgate_sources(${target} ${folder})
  tokgate_headers_of(${target} ${folder} PUBLIC)
  foreach(layer IN LISTS arg_USES)
    string(REPLACE / _ used tokgate_${layer})
    if(NOT TARGET ${used})
      message(FATAL_ERROR "core/${folder} can't use core/${layer}, which comes after it")
    endif()
    target_link_libraries(${target} PRIVATE ${used})
  endforeach()
  target_link_libraries(${target} PUBLIC tokgate_sdk fmt::fmt PRIVATE ${arg_LINKS})
  target_precompile_headers(${target} REUSE_FROM tokgate_headers)
  target_link_libraries(tokgate_layers INTERFACE ${target})
endfunction()

tokgate_layer(base LINKS PkgConfig::utf8proc)
tokgate_layer(model USES base)

tokgate_layer(disk USES base)
tokgate_layer(process USES base disk)
tokgate_layer(git USES base disk process)
tokgate_layer(input USES base disk
  LINKS simdjson::simdjson yaml-cpp::yaml-cpp ZLIB::ZLIB PkgConfig::zstd Iconv::Iconv
    Threads::Threads)

tokgate_layer(context USES base model disk input LINKS PkgConfig::re2)
tokgate_layer(host USES base model disk process input LINKS Boost::headers ${CMAKE_DL_LIBS})
target_compile_definitions(tokgate_host PRIVATE BOOST_DLL_USE_STD_FS)
tokgate_layer(read USES base model disk process input context host LINKS PkgConfig::re2)
tokgate_layer(verify USES base model disk process input context host read)
tokgate_layer(draft USES base model disk input context LINKS PkgConfig::re2)
tokgate_layer(policy USES base model disk input LINKS PkgConfig::re2)
tokgate_layer(baseline USES base model disk git input context)

tokgate_layer(stats USES base model LINKS Boost::headers)
tokgate_layer(match USES base model context stats)
tokgate_layer(judge USES base model context policy stats match)
tokgate_layer(analysis USES base model context policy stats match judge)

tokgate_layer(report/common USES base model)
tokgate_layer(report/verdict USES base model report/common)
tokgate_layer(report/listing USES base model report/common report/verdict)
tokgate_layer(report/history USES base model report/common)
tokgate_layer(report/setup USES base model disk host verify policy report/common)
tokgate_layer(report/html USES base model report/common report/verdict report/listing report/history)

tokgate_layer(gate USES base model disk process git input context host read verify draft policy
  baseline stats match judge analysis report/common report/verdict report/listing
  LINKS Boost::headers)
tokgate_layer(run USES base model disk process git input context host read policy baseline stats match
  judge analysis gate LINKS Boost::headers PkgConfig::re2)

set(html ${CMAKE_CURRENT_SOURCE_DIR}/report/html)
file(READ ${html}/page.css style_sheet)
file(READ ${html}/page.js script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${html}/page.css ${html}/page.js)
configure_file(${html}/assets.hpp.in generated/html_assets.hpp @ONLY)
target_include_directories(tokgate_report_html PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_executable(tokgate)
tokgate_sources(tokgate cli)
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
