pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# add_cmocka_tests(LIBRARY...) builds each test_*.c of a folder, to run from the project's root.
function(add_cmocka_tests)
  file(GLOB sources CONFIGURE_DEPENDS test_*.c)
  foreach(source ${sources})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${ARGN} PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endfunction()

foreach(folder sim models compression reader sensitivity analysis cli validation bench)
  add_subdirectory(${folder})
endforeach()
