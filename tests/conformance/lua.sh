# shellcheck shell=bash disable=SC2034
# Plain make. Debian's source has only a test that prints the version, so workout.lua exercises the interpreter.
package=lua5.4 compiler=gcc mode=measure flags=-O2

# Debian's patches want libtool and a header from its packaging.
configure() {
    patch -R -p1 <debian/patches/0002-lua-modules-paths.patch
    patch -R -p1 <debian/patches/0001-build-system.patch
}
answers() { make -s -C src echo CC="$CC"; }
build() { make -j"$JOBS" linux CC="$CC"; }
results() {
    make -s test
    src/lua "$TESTS/conformance/workout.lua"
    src/luac -s -o - "$TESTS/conformance/workout.lua" | cksum
}
