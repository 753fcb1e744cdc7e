# shellcheck shell=bash disable=SC2034
# Autotools, and one file of 240,000 lines. The tests are those of `make tcltest`.
package=sqlite3 compiler=clang mode=guide flags=-O1

configure() { ./configure --disable-static >configure.out; }
answers() { cat configure.out sqlite_cfg.h; }
build() { make testfixture; }
results() {
    # The suite gives up halfway if it can read a file that has no permissions, as root can.
    local limited=()
    ((EUID != 0)) || limited=(setpriv '--bounding-set=-dac_override,-dac_read_search')
    ("${limited[@]}" ./testfixture test/veryquick.test --verbose=file --output=test.out || true) >&2
    contains "errors out of" test.out
    grep -aE '^[^ ]+\.\.\. Ok$|^! [^ ]+ got:|errors out of' test.out | sed 's/ got:.*//; s/ tests on .*/ tests/'
}
