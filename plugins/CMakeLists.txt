# A plugin sees the public headers alone, links nothing of the host, and exports one symbol.
function(tokgate_add_plugin target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;FOLDER" "SOURCES")
  add_library(${target} MODULE ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE tokgate_sdk)
  target_compile_definitions(${target} PRIVATE TOKGATE_VERSION="${PROJECT_VERSION}")
  set_target_properties(${target} PROPERTIES
    PREFIX "" SUFFIX ".so" OUTPUT_NAME ${arg_NAME} LIBRARY_OUTPUT_DIRECTORY ${arg_FOLDER}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(APPLE)
    target_link_options(${target} PRIVATE LINKER:-exported_symbol,_tokgate_plugin_entry)
  else()
    # Hidden visibility alone still exports the standard library's templates.
    target_link_options(${target} PRIVATE
      LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    # A sanitizer's runtime may come from the executable.
    if(NOT TOKGATE_SANITIZE)
      target_link_options(${target} PRIVATE LINKER:-z,defs)
    endif()
  endif()
endfunction()

tokgate_precompile(tokgate_plugin_headers)
set_target_properties(tokgate_plugin_headers PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_custom_target(tokgate_plugins)
file(GLOB sources CONFIGURE_DEPENDS formats/*/plugin.cpp metrics/*/plugin.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME id)
  tokgate_add_plugin(plugin-${id}
    NAME ${id} SOURCES ${source} FOLDER $<1:${PROJECT_BINARY_DIR}/${TOKGATE_PLUGIN_DIR}>)
  target_precompile_headers(plugin-${id} REUSE_FROM tokgate_plugin_headers)
  add_dependencies(tokgate_plugins plugin-${id})
  install(TARGETS plugin-${id} LIBRARY DESTINATION ${TOKGATE_PLUGIN_DIR})
endforeach()
