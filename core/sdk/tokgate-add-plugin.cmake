# tokgate_add_plugin(TARGET SOURCE... [NAME ID] [FOLDER DIR])
#
# Builds ID.so, by default TARGET.so, in DIR or the current build folder. It sees the public headers
# alone, links nothing of the host, and exports one symbol.
function(tokgate_add_plugin target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;FOLDER" "SOURCES")
  if(NOT DEFINED arg_NAME)
    set(arg_NAME ${target})
  endif()
  if(NOT DEFINED arg_FOLDER)
    set(arg_FOLDER ${CMAKE_CURRENT_BINARY_DIR})
  endif()
  add_library(${target} MODULE ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE tokgate::sdk)
  if(CMAKE_CXX_COMPILER_LOADED)
    target_compile_features(${target} PRIVATE cxx_std_20)
  endif()
  # The generator expression keeps multi-config generators from adding a folder.
  set_target_properties(${target} PROPERTIES
    PREFIX "" SUFFIX ".so" OUTPUT_NAME "${arg_NAME}" LIBRARY_OUTPUT_DIRECTORY "$<1:${arg_FOLDER}>"
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(APPLE)
    target_link_options(${target} PRIVATE LINKER:-exported_symbol,_tokgate_plugin_entry)
    return()
  endif()
  # Hidden visibility alone still exports the standard library's templates.
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
  target_link_libraries(${target} PRIVATE m)
  # A sanitizer's runtime may come from the executable.
  get_target_property(options ${target} COMPILE_OPTIONS)
  if(NOT "${options} ${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS}" MATCHES "-fsanitize")
    target_link_options(${target} PRIVATE LINKER:-z,defs)
  endif()
endfunction()
