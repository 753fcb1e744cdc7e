# `cmake --install`, and the Debian package that `cpack` makes from it.
include(GNUInstallDirs)

set(generated "${PROJECT_BINARY_DIR}/share")
file(MAKE_DIRECTORY "${generated}")
add_custom_command(
    OUTPUT "${generated}/finecov.1" "${generated}/finecov.bash"
    COMMAND finecov --manual > "${generated}/finecov.1"
    COMMAND finecov --completion > "${generated}/finecov.bash"
    DEPENDS finecov
    VERBATIM)
add_custom_target(manuals ALL DEPENDS "${generated}/finecov.1" "${generated}/finecov.bash")

# finecov-cc looks for finecov in its own folder, and needs nothing else.
install(TARGETS finecov finecov-cc)
install(FILES "${generated}/finecov.1" docs/finecov-cc.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${generated}/finecov.bash" RENAME finecov DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES include/finecov.h TYPE INCLUDE)
install(FILES README.md TYPE DOC)
install(FILES LICENSE RENAME copyright TYPE DOC)
install(DIRECTORY docs TYPE DOC FILES_MATCHING PATTERN "*.md" PATTERN "*.png")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The finecov authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "afl++, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libclang-rt-14-dev, llvm-14")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "finecov rewrites C so that combinations of conditions and weak mutants
become branches that do nothing, and any unmodified fuzzer aims at them.")
include(CPack)
