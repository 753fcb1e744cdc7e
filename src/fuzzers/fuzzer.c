#include "fuzzers/fuzzer.h"

static const struct fuzzer *const fuzzers[] = {&fuzzer_afl};

bool fuzzer_find(const char *name, const struct fuzzer **fuzzer, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(fuzzers); i++) {
        *fuzzer = fuzzers[i];
        if (string_equals(fuzzers[i]->name, name))
            return true;
    }
    return FAIL_USAGE(error,
                      "`finecov fuzz` cannot drive the fuzzer '%s'\nchoose afl, or build with finecov-cc and "
                      "run the fuzzer yourself",
                      name);
}

bool fuzzer_check(struct arena *arena, const struct fuzzer *fuzzer, struct error *error)
{
    return process_find(arena, fuzzer->program) ||
           FAIL(error, "cannot find the fuzzer %s\n%s", fuzzer->program, fuzzer->where_to_get);
}
