# shellcheck shell=bash disable=SC2034
# CMake, with finecov-cc as the compiler's launcher.
package=libpng1.6 compiler=clang mode=guide flags=-O2

configure() {
    # A patch from a later release names the library as that release does.
    sed -i "s/PRIVATE png_shared/PRIVATE png/" CMakeLists.txt
    CC=$compiler cmake -S . -B out -DCMAKE_C_COMPILER_LAUNCHER="$LAUNCHER" -DPNG_STATIC=OFF | grep -v ' done' >configure.out
}
answers() { cat configure.out; }
build() { cmake --build out -j "$JOBS"; }
results() {
    (ctest --test-dir out -j "$JOBS" || true) | sed -n 's/.*Test *#[0-9]*: \([^ ]*\) [. *]*\([A-Za-z]*\).*/\1 \2/p' | sort
}
