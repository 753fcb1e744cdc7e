# shellcheck shell=bash disable=SC2034
# Autotools with libtool. Debian's source lacks most of the test data, so xmllint also reads the documentation.
package=libxml2 compiler=clang-19 mode=measure flags=-O1

configure() {
    autoreconf -fi
    ./configure --without-python --without-http --without-ftp --disable-static >configure.out
}
answers() { cat configure.out config.h; }
build() { make -j"$JOBS" libxml2.la xmllint runtest testrecurse testapi testchar testdict; }
results() {
    # Threads write runtest's standard error, in any order.
    ./runtest | grep -aE '^(##|Total)' || echo "runtest ended with $?"
    for program in testrecurse testapi testchar testdict; do
        "./$program" 2>&1 || echo "$program ended with $?"
    done
    for page in doc/*.html doc/*.xml; do
        [[ $page == *.html ]] && options=(--html) || options=(--format)
        echo "$page $( (./xmllint --nonet "${options[@]}" "$page" 2>&1 || true) | cksum)"
    done
}
