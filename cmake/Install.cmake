# What `cmake --install` and the packages hold.

# Not a folder named for the processor, where a cross build would not look.
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Libraries")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS celmill_tool)
get_target_property(http_type celmill_http TYPE)
if(http_type STREQUAL "MODULE_LIBRARY")
  # The tool looks for it from its own place.
  cmake_path(SET http_folder NORMALIZE "${CMAKE_INSTALL_BINDIR}/../lib/celmill")
  install(TARGETS celmill_http DESTINATION "${http_folder}")
endif()
install(DIRECTORY samples schemas templates DESTINATION "${CMAKE_INSTALL_DATADIR}/celmill" REGEX "${not_shipped}" EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
if(CELMILL_SOURCES)
  install(DIRECTORY "${CELMILL_SOURCES}/licences" TYPE DOC OPTIONAL)
endif()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/celmill")
configure_package_config_file(cmake/celmillConfig.cmake.in package/celmillConfig.cmake
  INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(package/celmillConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
# On Windows a C++ library serves only the compiler that made it, so its users build it.
if(NOT WIN32)
  install(TARGETS celmill EXPORT celmillTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(FILES lib/celmill/celmill.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/celmill")
  install(EXPORT celmillTargets NAMESPACE celmill:: DESTINATION "${package_folder}")
endif()
install(FILES cmake/CelmillSprites.cmake "${PROJECT_BINARY_DIR}/package/celmillConfig.cmake"
              "${PROJECT_BINARY_DIR}/package/celmillConfigVersion.cmake" DESTINATION "${package_folder}")

# The tool prints these from its own table of commands.
function(celmill_install_printed what folder name)
  set(file "${PROJECT_BINARY_DIR}/package/celmill.${what}")
  install(CODE "execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} \"$<TARGET_FILE:celmill_tool>\" print ${what}
                                OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES "${file}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${folder}" RENAME ${name})
endfunction()
if(UNIX AND (CMAKE_CROSSCOMPILING_EMULATOR OR NOT CMAKE_CROSSCOMPILING))
  celmill_install_printed(man man/man1 celmill.1)
  celmill_install_printed(bash bash-completion/completions celmill)
  celmill_install_printed(zsh zsh/vendor-completions _celmill)
  celmill_install_printed(fish fish/vendor_completions.d celmill.fish)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "celmill maintainers")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/package")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "${PROJECT_DESCRIPTION}")
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
