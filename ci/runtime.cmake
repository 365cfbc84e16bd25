# Run at install time: copies the libraries that `program` needs into `runtime_dir`,
# with their licences. The C and C++ runtimes stay the machine's, since a plugin may need a newer one.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES [[^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|asan|ubsan))\.so]])
foreach(library IN LISTS libraries)
  file(INSTALL ${library} DESTINATION ${CMAKE_INSTALL_PREFIX}/${runtime_dir} FOLLOW_SYMLINK_CHAIN)
  cmake_path(GET library FILENAME name)
  execute_process(COMMAND dpkg-query --search */${name} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(package AND EXISTS /usr/share/doc/${package}/copyright)
    file(INSTALL /usr/share/doc/${package}/copyright
      DESTINATION ${CMAKE_INSTALL_PREFIX}/share/doc/tokgate/libraries/${package})
  endif()
endforeach()
