#!/usr/bin/env bash
# Labelled objects need nothing at link time, under every compiler and way of linking, and in real build systems.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_STRICT=1 FINECOV_CRITERIA=mcc
PROJECT=$TESTS/fixtures/project

# The program prints what its library says of the two digits on stdin.
check() {
    same "either 1" "$("$@" <<<10)" "$* from $FINECOV_CC in mode $FINECOV_MODE"
    [[ $FINECOV_MODE == guide ]] || same "TF" "$(covered_by 'select(.function == "either") | .variant' 10 "$@" | grep .)"
}

# links C_COMPILER CXX_COMPILER
links() {
    export FINECOV_CC=$1 FINECOV_MODE
    for FINECOV_MODE in guide measure; do
        finecov-cc -O2 -c "$PROJECT/main.c" "$PROJECT/either.c"
        "$2" main.o either.o -o by-cxx
        check ./by-cxx
        finecov-cc -static main.o either.o -o static 2>/dev/null
        check ./static
        # AFL++'s own symbols come from the program.
        local defined=('-Wl,-z,defs')
        [[ $1 != afl-clang* ]] || defined=()
        finecov-cc -O2 -shared -fPIC -fvisibility=hidden "${defined[@]}" "$PROJECT/either.c" -o libeither.so
        finecov-cc main.o -L. -leither -Wl,-rpath,"$PWD" -o shared
        check ./shared
        finecov-cc -O2 -DLOAD="\"$PWD/libeither.so\"" "$PROJECT/main.c" -o loading
        AFL_IGNORE_PROBLEMS=1 check ./loading
        [[ $1 != afl-gcc ]] || continue
        finecov-cc -O2 -flto -c "$PROJECT/main.c" "$PROJECT/either.c"
        finecov-cc -O2 -flto main.o either.o -o lto
        check ./lto
    done
}

test_gcc() { links gcc g++; }
test_clang_14() { links clang-14 clang++-14; }
test_clang_19() { links clang-19 clang++-19; }
test_afl_clang_fast() { links afl-clang-fast afl-clang-fast++; }
test_afl_clang_lto() { links afl-clang-lto afl-clang-lto++; }
test_afl_gcc() { links afl-gcc afl-g++; }

test_without_any_library() {
    for target in x86_64 i386 aarch64; do
        FINECOV_MODE=measure finecov-cc clang --target=$target-linux-gnu -fuse-ld=lld-14 -O2 -shared -fPIC -nostdlib -Wl,-z,defs \
            "$PROJECT/either.c" -o libeither.so
        contains __finecov_map libeither.so
    done
}

test_32_bits() {
    export FINECOV_CC FINECOV_MODE=measure
    for FINECOV_CC in gcc clang; do
        FINECOV_CRITERIA=all finecov-cc -m32 "$TESTS/semantics/mutant-arithmetic-traps.c" -o labelled
        $FINECOV_CC -m32 "$TESTS/semantics/mutant-arithmetic-traps.c" -o plain
        same "$(./plain)" "$(./labelled)"
        finecov-cc -m32 "$PROJECT/main.c" "$PROJECT/either.c" -o program
        check ./program
    done
}

export FINECOV_CC=afl-clang-fast FINECOV_MODE=measure

test_cmake_with_a_launcher() {
    cp -r "$PROJECT" "my prøject"
    cmake -S "my prøject" -B out -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_LAUNCHER=finecov-cc >/dev/null
    cmake --build out -j2 >/dev/null
    check out/main
    finecov labels --list out/compile_commands.json >list
    contains "either.c:6: $(covered_by 'select(.function == "either") | .id' 10 out/main | grep .)" list
}

test_cmake_finds_the_same_compiler() {
    for compiler in clang finecov-cc; do
        FINECOV_CC=clang CC=$compiler cmake -S "$PROJECT" -B "$compiler" >/dev/null
        grep -v 'CMAKE_C_COMPILER ' "$compiler"/CMakeFiles/*/CMakeCCompiler.cmake | grep -E 'IMPLICIT|_ID|VERSION|SIZEOF' >"$compiler.facts"
    done
    contains /usr/include clang.facts
    same "$(<clang.facts)" "$(<finecov-cc.facts)"
}

test_meson_gets_the_same_answers() {
    CC=afl-clang-fast meson setup plain "$PROJECT" >plain.out
    CC=finecov-cc meson setup out "$PROJECT" >labelled.out
    contains 'Checking for function "no_such_function" : NO' labelled.out
    same "$(grep -E '^(Check|Has|Compiler for)' plain.out)" "$(grep -E '^(Check|Has|Compiler for)' labelled.out)"
    ninja -C out >/dev/null
    check out/main
}

run_tests "$@"
