# find_package(tokgate) gives tokgate_add_plugin(), the headers as tokgate::sdk, and the program as
# tokgate::program.
if(CMAKE_VERSION VERSION_LESS 3.17)
  message(FATAL_ERROR "The tokgate package needs CMake 3.17 or later")
endif()

if(NOT TARGET tokgate::sdk)
  # Through links first, such as /lib to /usr/lib.
  get_filename_component(_tokgate_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_tokgate_prefix "${_tokgate_prefix}/../../.." ABSOLUTE)
  add_library(tokgate::sdk INTERFACE IMPORTED)
  set_target_properties(tokgate::sdk PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_tokgate_prefix}/include")
  add_executable(tokgate::program IMPORTED)
  set_target_properties(tokgate::program PROPERTIES IMPORTED_LOCATION "${_tokgate_prefix}/bin/tokgate")
  unset(_tokgate_prefix)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/tokgate-add-plugin.cmake")
