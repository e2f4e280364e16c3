pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# add_cmocka_test(NAME LIBRARY...) builds NAME.c and runs it from the project's root.
function(add_cmocka_test name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE ${ARGN} PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

foreach(folder sim models compression reader sensitivity analysis cli validation bench)
  add_subdirectory(${folder})
endforeach()
