# shellcheck shell=bash disable=SC2034
# A hand-written configure, which takes any output from the compiler as failure.
package=zlib compiler=afl-clang-fast mode=guide flags=-O2

configure() { ./configure >configure.out; }
answers() { cat configure.out zconf.h Makefile; }
build() { make -j"$JOBS"; }
results() { make -s test 2>&1; }
