#!/bin/bash -eu
# shellcheck disable=SC2086 # the variables hold several words

make records.o
$CC $CFLAGS -c harness.c
$CXX $CXXFLAGS harness.o records.o $LIB_FUZZING_ENGINE -o "$OUT/records_fuzzer"
zip -qj "$OUT/records_fuzzer_seed_corpus.zip" seeds/*
cp "$SRC/records_fuzzer.dict" "$OUT"
