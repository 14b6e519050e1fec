# What `cmake --install` and the .deb hold.
include(GNUInstallDirs)
set(made ${PROJECT_BINARY_DIR}/package)
add_custom_command(
  OUTPUT ${made}/tenure.1.gz ${made}/tenure.bash ${made}/tenure.fish
  COMMAND tenure manual | gzip -9n > ${made}/tenure.1.gz
  COMMAND tenure completions bash > ${made}/tenure.bash
  COMMAND tenure completions fish > ${made}/tenure.fish
  DEPENDS tenure)
add_custom_target(installable ALL DEPENDS ${made}/tenure.1.gz)
file(MAKE_DIRECTORY ${made})

set(share ${CMAKE_INSTALL_DATADIR})
install(TARGETS tenure)
install(FILES ${made}/tenure.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/tenure.bash DESTINATION ${share}/bash-completion/completions RENAME tenure)
install(FILES ${made}/tenure.fish DESTINATION ${share}/fish/vendor_completions.d)
install(FILES deploy/systemd/tenure.service DESTINATION lib/systemd/system)
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples deploy DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Tenure project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "share GPUs between research groups")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Each group keeps a guaranteed Min, lends what is idle, and gets it back.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS bubblewrap passt nftables iproute2 tzdata ca-certificates libldap-common
    # Those of src/late, which cannot be found out from the program.
    libcjose0 libcsv3 "libcurl4 (>= 7.85)" libldap-2.5-0 libpq5 libsodium23 libsqlite3-0 libssl3 zlib1g)
list(JOIN CPACK_DEBIAN_PACKAGE_DEPENDS ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/deploy/debian/postinst ${PROJECT_SOURCE_DIR}/deploy/debian/prerm)
include(CPack)
