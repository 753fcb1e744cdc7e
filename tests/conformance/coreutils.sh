# shellcheck shell=bash disable=SC2034
# Autotools with gnulib, whose configure runs about a thousand probes.
package=coreutils compiler=gcc mode=guide flags=-O1

configure() {
    autoreconf -fi
    FORCE_UNSAFE_CONFIGURE=1 ./configure --disable-nls >configure.out
}
answers() { grep -hv "autobuild timestamp" configure.out lib/config.h; }
build() { make -j"$JOBS"; }
results() {
    (make -k -j"$JOBS" check SUBDIRS=. || true) 2>&1 | tee check.out >&2
    grep -aE '^(PASS|FAIL|SKIP|XFAIL|XPASS|ERROR): tests/[^ ]*$' check.out | sort -u
}
