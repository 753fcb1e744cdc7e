#include "fuzz/fuzzers/fuzzer.h"

#include "base/file.h"
#include "base/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const struct fuzzer *const fuzzers[] = {&fuzzer_afl, &fuzzer_libfuzzer, &fuzzer_honggfuzz, &fuzzer_symcc,
                                        NULL};

bool fuzzer_find(const char *name, const struct fuzzer **fuzzer, struct error *error)
{
    for (const struct fuzzer *const *each = fuzzers; *each; each++) {
        *fuzzer = *each;
        if (strcasecmp((*each)->name, name) == 0 || strcasecmp((*each)->title, name) == 0)
            return true;
    }
    return FAIL_USAGE(
        error,
        "`finecov fuzz` cannot drive the fuzzer '%s'\nchoose afl, libfuzzer, honggfuzz or symcc, "
        "or build with finecov-cc and run the fuzzer yourself",
        name);
}

bool fuzzer_check(struct arena *arena, const struct fuzzer *fuzzer, bool has_other_compiler,
                  struct error *error)
{
    const char *missing = NULL;
    for (const char *const *program = fuzzer->programs; *program && !missing; program++)
        missing = process_find(arena, *program) ? NULL : *program;
    if (!missing && !has_other_compiler && !process_find(arena, fuzzer->compiler))
        missing = fuzzer->compiler;
    return !missing ||
           FAIL(error, "cannot find %s, which %s needs\n%s", missing, fuzzer->title, fuzzer->where_to_get);
}

uint64_t fuzzer_number_after(const char *text, const char *word)
{
    const char *last = NULL;
    for (const char *at = strstr(text, word); at; at = strstr(at + 1, word))
        last = at + strlen(word);
    return last ? strtoull(last + strspn(last, " :"), NULL, 10) : 0;
}

void fuzzer_list_in_instances(struct arena *arena, const char *folder, const char *name, string_list *paths)
{
    string_list instances = {0};
    struct error ignored;
    folder_list(arena, folder, &instances, &ignored);
    LIST_EACH (instance, instances)
        folder_list(arena, path_join(arena, *instance, name), paths, &ignored);
}

const char *fuzzer_timeout_seconds(struct arena *arena, const struct fuzzing *fuzzing)
{
    return string_format(arena, "%" PRId64, (fuzzing->timeout_ms + 999) / 1000);
}
