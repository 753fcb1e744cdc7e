#!/usr/bin/env bash
# Includes go one way: to a part lower down, and never in a circle among the folders of a part. ./dev lint runs `check SRC`.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

# Lines of "FILE HEADER". Headers of runtime/ are not in here, and anyone may include them.
includes() (
    cd "$1"
    grep -rHo --include='*.[ch]' '^#include ["<][^">]*' -- * | sed 's/:#include ./ /' | while read -r file header; do
        [[ ! -e ${file%/*}/$header ]] || header=$(realpath --relative-to=. "${file%/*}/$header")
        [[ ! -e $header ]] || echo "$file $header"
    done
)

check() {
    includes "$1" >pairs
    awk 'BEGIN { for (i = split("base label coverage compile fuzz experiment cli", parts); i > 0; i--) rank[parts[i]] = i }
        { split($1, from, "/"); split($2, to, "/") }
        !rank[from[1]] { print $1 ": its folder is none of the parts that docs/internals.md lists"; failed = 1; next }
        rank[to[1]] > rank[from[1]] { print $1 ": includes " $2 ", of a part above its own"; failed = 1 }
        END { exit failed }' pairs >&2
    sed -E 's,/[^/ ]*( |$),\1,g' pairs | sort -u | tsort >/dev/null
}

# is_refused FILE HEADER MESSAGE
is_refused() {
    rm -rf src
    mkdir -p src/{base,fuzz/one,fuzz/two,misc}
    touch src/{base/a,fuzz/one/b}.h
    printf '#include "%s"\n' base/a.h fuzz/one/b.h >src/fuzz/two/c.h
    "$TESTS/layout.sh" check "$PWD/src"
    echo "#include \"$2\"" >"src/$1"
    if "$TESTS/layout.sh" check "$PWD/src" 2>said; then fail "$1 may include $2"; fi
    contains "$3" said
}

test_each_wrong_direction_is_refused() {
    is_refused base/a.c fuzz/one/b.h "of a part above its own"
    is_refused base/a.c ../fuzz/one/b.h "of a part above its own"
    is_refused fuzz/one/b.c fuzz/two/c.h "loop"
    is_refused misc/d.c base/a.h "none of the parts"
}

run_tests "$@"
