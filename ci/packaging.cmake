# What is installed beside the plugins and the policies, and the two packages.

set(runtime_dir lib/tokgate/runtime)
if(NOT APPLE)
  set_target_properties(tokgate PROPERTIES INSTALL_RPATH $ORIGIN/../${runtime_dir})
  set_target_properties(plugin-patterns plugin-formulas PROPERTIES
    INSTALL_RPATH $ORIGIN/../../../${runtime_dir})
  # The old kind of search path also holds for the libraries' own libraries.
  foreach(target tokgate plugin-patterns plugin-formulas)
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  endforeach()
endif()
install(TARGETS tokgate RUNTIME DESTINATION bin)

foreach(script bin/tokgate-push bin/tokgate-comment)
  configure_file(ci/${script} ${script} COPYONLY)
  install(PROGRAMS ci/${script} DESTINATION bin)
endforeach()
# A GitLab template delivers only its YAML, so its scripts come with the program.
foreach(script ci/gitlab/job ci/gate.sh)
  cmake_path(GET script PARENT_PATH folder)
  configure_file(${script} share/tokgate/${script} COPYONLY)
  install(PROGRAMS ${script} DESTINATION share/tokgate/${folder})
endforeach()
install(FILES README.md DESTINATION share/doc/tokgate)
install(DIRECTORY docs DESTINATION share/doc/tokgate)

function(tokgate_generated what path)
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME name)
  set(file ${PROJECT_BINARY_DIR}/generated-${what})
  add_custom_command(OUTPUT ${file} DEPENDS tokgate COMMAND tokgate generate ${what} > ${file} VERBATIM)
  add_custom_target(tokgate_${what} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${folder} RENAME ${name})
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
  tokgate_generated(man share/man/man1/tokgate.1)
  tokgate_generated(bash share/bash-completion/completions/tokgate)
  tokgate_generated(zsh share/zsh/vendor-completions/_tokgate)
  tokgate_generated(fish share/fish/vendor_completions.d/tokgate.fish)
endif()

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

# Only with `--component runtime`, and in the .tar.gz.
install(CODE "set(program \"$<TARGET_FILE:tokgate>\")
  set(runtime_dir ${runtime_dir})
  include(\"${CMAKE_CURRENT_LIST_DIR}/runtime.cmake\")" COMPONENT runtime EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_VENDOR "The tokgate maintainers")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "regression gate for LLM inference")
set(CPACK_PACKAGE_DESCRIPTION "It reads benchmark logs, compares them with a stored baseline under a
policy, and exits non-zero with a report when the policy fails.")
set(CPACK_PACKAGE_FILE_NAME tokgate-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "curl, jq")
# CPack reads this once for each generator.
file(CONFIGURE OUTPUT per_package.cmake @ONLY CONTENT [[
if(CPACK_GENERATOR STREQUAL "TGZ")
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "@PROJECT_BINARY_DIR@" tokgate runtime /)
endif()
]])
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/per_package.cmake)
set(CPACK_MONOLITHIC_INSTALL ON)
include(CPack)
