# shellcheck shell=bash
# The benchmark targets: Debian's source of eight libraries, each with a harness from examples/.
# The script that sources this sets `work` to a folder, in which builds and corpora stay for the next run.

# shellcheck source=tests/conformance/debian.sh
. "$TESTS/conformance/debian.sh"

EXAMPLES=$(cd "$TESTS/../examples" && pwd)
read -ra TARGETS <<<"${TARGETS:-stb_image duktape zlib libpng libxml2}"
CORPUS_SECONDS=60
MATURE_TIME=${MATURE_TIME:-10m}

# Each of these fills source/ in the current folder if need be, and sets `sources`, `flags` and `libraries`.

prepare_stb_image() {
    mkdir -p source
    cp "$EXAMPLES/stb_image/harness.c" source/
    export FINECOV_ALLOW=$EXAMPLES/stb_image/allow.txt
    sources=(source/harness.c) flags=() libraries=(-lm)
}

prepare_stb_truetype() {
    mkdir -p source
    cp "$EXAMPLES/stb_truetype/harness.c" source/
    export FINECOV_ALLOW=$EXAMPLES/stb_truetype/allow.txt
    sources=(source/harness.c) flags=() libraries=(-lm)
}

prepare_duktape() {
    [[ -d source ]] || cp -r /usr/share/duktape source
    sources=(source/duktape.c) flags=(-Isource) libraries=("$EXAMPLES/duktape/harness.c" -lm)
}

prepare_zlib() {
    [[ -d source ]] || fetch_source "${work:?}" zlib >&2
    sources=(source/{adler32,crc32,inffast,inflate,inftrees,zutil}.c) flags=(-Isource)
    libraries=("$EXAMPLES/zlib/harness.c")
}

prepare_libpng() {
    [[ -d source ]] || fetch_source "$work" libpng1.6 >&2
    cp source/scripts/pnglibconf.h.prebuilt source/pnglibconf.h
    sources=(source/png{,error,get,mem,read,rio,rtran,rutil,set,trans,wio,write,wtran,wutil}.c) flags=(-Isource)
    libraries=("$EXAMPLES/libpng/harness.c" -lz -lm)
}

prepare_libxml2() {
    [[ -d source ]] || fetch_source "$work" libxml2 >&2
    if [[ ! -e source/config.h ]]; then
        (cd source && autoreconf -fi && ./configure --with-minimum --with-{tree,output,valid,regexps} \
            --without-{python,zlib,lzma}) >configure.log 2>&1
    fi
    sources=(source/{SAX2,buf,chvalid,dict,encoding,entities,error,globals,hash,list,parser,parserInternals}.c
        source/{threads,tree,uri,valid,xmlIO,xmlmemory,xmlregexp,xmlsave,xmlstring,xmlunicode}.c)
    flags=(-Isource -Isource/include) libraries=("$EXAMPLES/libxml2/harness.c" -lm)
}

prepare_lua() {
    [[ -d source ]] || fetch_source "$work" lua5.4 >&2
    sources=(source/src/l{api,auxlib,baselib,code,corolib,ctype,debug,do,dump,func,gc,lex,mathlib,mem,object,opcodes}.c
        source/src/l{parser,state,string,strlib,table,tablib,tm,undump,utf8lib,vm,zio}.c)
    # Debian's packaging makes this header, which only names a folder of modules.
    touch source/src/lua5.4-deb-multiarch.h
    flags=(-Isource/src -DLUA_USE_POSIX) libraries=("$EXAMPLES/lua/harness.c" -lm)
}

prepare_sqlite3() {
    [[ -d source ]] || fetch_source "$work" sqlite3 >&2
    [[ -e source/sqlite3.c ]] || (cd source && ./configure && make sqlite3.c) >configure.log 2>&1
    sources=(source/sqlite3.c) flags=(-Isource) libraries=("$EXAMPLES/sqlite3/harness.c" -lm)
}

# enter_target NAME: call it in a subshell.
enter_target() {
    target=$1
    mkdir -p "$work/$target"
    cd "$work/$target" || exit
    "prepare_$target"
    export FINECOV_ROOT=$PWD/source FINECOV_STRICT=1 FINECOV_CACHE=$PWD/proofs
}

# compile VARIANT COMPILER: the library, one file after the other.
compile() {
    rm -rf "$1.objects"
    mkdir "$1.objects"
    for source in "${sources[@]}"; do
        "$2" -O2 "${flags[@]}" -c "$source" -o "$1.objects/$(basename "$source").o"
    done
}

# link_variant VARIANT PROGRAM ARGUMENTS...
link_variant() {
    AFL_QUIET=1 afl-clang-fast -O2 "${flags[@]}" "${@:3}" "$1".objects/*.o "${libraries[@]}" -o "$2"
}

# make_corpus SEED: corpusSEED, from a run of AFL++ without labels.
make_corpus() {
    [[ ! -d corpus$1 ]] || return 0
    if [[ ! -e plain.fuzzer ]]; then
        compile plain afl-clang-fast
        link_variant plain plain.fuzzer -fsanitize=fuzzer
    fi
    rm -rf fuzzing
    AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_NO_UI=1 AFL_NO_AFFINITY=1 \
        afl-fuzz -i "$EXAMPLES/$target/seeds" -o fuzzing -s "$1" -t 50 -V $CORPUS_SECONDS -- ./plain.fuzzer >fuzzing.log
    rm -rf fuzzing/default/queue/.state
    mv fuzzing/default/queue "corpus$1"
}

# mature/, from a campaign of AFL++ and CmpLog without labels. Its crashes are left behind.
make_mature_corpus() {
    [[ ! -d mature ]] || return 0
    finecov fuzz --strategy plain --criteria dc --time "$MATURE_TIME" -i "$EXAMPLES/$target/seeds" -o maturing "${sources[@]}" \
        -- "${flags[@]}" "${libraries[@]}"
    [[ $(jq -r .ended_by maturing/summary.json) == time ]] || fail "the corpus of $target is not mature yet; run this again"
    mv maturing/corpus mature
}

# measure_corpora FILE.db CORPUS...
measure_corpora() {
    FINECOV_MODE=measure compile measure finecov-cc
    link_variant measure measure.fuzzer -fsanitize=fuzzer
    rm -f "$1"
    finecov cover -o "$1" -i "${@:2}" -- ./measure.fuzzer @@ >/dev/null
}
