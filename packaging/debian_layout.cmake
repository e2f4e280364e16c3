# CPack runs this on the installed files, to do what Debian asks for beyond `cmake --install`.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)

# Debian's zsh looks for site-functions only under /usr/local.
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

set(ENV{LC_ALL} C)
execute_process(COMMAND date -R OUTPUT_VARIABLE date COMMAND_ERROR_IS_FATAL ANY)
file(WRITE ${share}/doc/brokersim/changelog "\
brokersim (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * See CHANGELOG.md.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}")

execute_process(COMMAND gzip -9n ${share}/doc/brokersim/changelog ${share}/man/man1/brokersim.1
  COMMAND_ERROR_IS_FATAL ANY)

# Whatever the umask of whoever builds it.
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY}
  COMMAND_ERROR_IS_FATAL ANY)
