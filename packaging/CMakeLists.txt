include(GNUInstallDirs)

install(TARGETS brokersim)
install(FILES ${PROJECT_BINARY_DIR}/brokersim.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash RENAME brokersim
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completion.zsh RENAME _brokersim
  DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

# The manual, examples and queries lie as they do in the checkout, so that their links hold.
set(root ${PROJECT_SOURCE_DIR})
install(FILES ${root}/README.md ${root}/CHANGELOG.md ${root}/LICENSE copyright TYPE DOC)
install(DIRECTORY ${root}/docs TYPE DOC)
install(DIRECTORY ${root}/scenarios TYPE DOC
  FILES_MATCHING PATTERN *.cfg PATTERN reader EXCLUDE)
install(DIRECTORY ${root}/analysis/queries DESTINATION ${CMAKE_INSTALL_DOCDIR}/analysis)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian_layout.cmake)
set(CPACK_PACKAGE_CONTACT "The brokersim project <maintainers@brokersim.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulator of Apache Kafka clusters")
set(CPACK_PACKAGE_DESCRIPTION "\
brokersim shows what a change would do to a Kafka cluster, with no cluster.
It simulates producers, brokers, replication and consumer groups request by
request, stores the results in SQLite, and compares and charts them.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "sqlite3, bash-completion")
include(CPack)
