#include "compile/wrapper/search_link.h"

#include "base/embedded.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "compile/wrapper/link.h"

#include <string.h>

/* Takes note of -fsanitize= or -fno-sanitize=. Returns it without the fuzzer, or NULL if nothing is left of
 * it. */
static const char *without_fuzzer(struct arena *arena, const char *flag, struct search_link *link)
{
    bool is_on = string_starts_with(flag, "-fsanitize=");
    const char *names = strchr(flag, '=') + 1;
    string_list kept = {0};
    char *rest = arena_string(arena, names);
    for (const char *name = strsep(&rest, ","); name; name = strsep(&rest, ",")) {
        if (STRING_IS_ONE_OF(name, "fuzzer", "all"))
            link->has_harness = is_on;
        if (STRING_IS_ONE_OF(name, "address", "hwaddress", "memory", "thread", "leak", "all"))
            link->has_malloc = !is_on;
        if (!STRING_IS_ONE_OF(name, "fuzzer", "fuzzer-no-link"))
            strings_add(arena, &kept, name);
    }
    return kept.count > 0
               ? string_format(arena, "%.*s%s", (int)(names - flag), flag, words_join(arena, kept, ","))
               : NULL;
}

static bool is_engine(const char *word)
{
    const char *engine = environment_value("LIB_FUZZING_ENGINE");
    return string_equals(word, "-lFuzzingEngine") || (engine && string_equals(word, engine));
}

bool search_link_plan(struct arena *arena, struct compiler *compiler, struct search_link *link,
                      struct error *error)
{
    struct call call = call_parse(arena, compiler->arguments, compiler->is_cxx_driver);
    *link = (struct search_link){.has_malloc = true};
    string_list words = {0};
    bool is_changed = false;
    LIST_EACH (argument, call.arguments) {
        const char *word = argument->word;
        if (STRING_IS_ONE_OF(word, "-m32", "-mx32") && call.makes_code)
            return FAIL(error, "a search build needs 64-bit addresses for its allocator\nleave out %s", word);
        if (string_starts_with(word, "-fsanitize=") || string_starts_with(word, "-fno-sanitize=")) {
            word = without_fuzzer(arena, word, link);
        } else if (is_engine(word)) {
            link->has_harness = true;
            word = NULL;
        }
        is_changed |= !word || !string_equals(word, argument->word);
        if (word)
            strings_add(arena, &words, word);
        if (word && argument->value)
            strings_add(arena, &words, argument->value);
    }
    if (is_changed)
        compiler->arguments = words;
    link->has_core = link_product(arena, &call) == LINK_PROGRAM;
    link->is_static = link_is_static(&call);
    return true;
}

bool search_link_add(struct arena *arena, const struct search_link *link, const char *folder,
                     struct compiler *compiler, struct error *error)
{
    static const char exports[] = "{ __finecov_runtime; };\n";
    const struct {
        bool is_wanted;
        const char *name, *bytes;
        size_t size;
    } objects[] = {
        {true, "finecov-core.o", embedded_search_core, embedded_search_core_size},
        {link->has_malloc, "finecov-malloc.o", embedded_search_malloc, embedded_search_malloc_size},
        {link->has_harness, "finecov-harness.o", embedded_search_harness, embedded_search_harness_size},
    };
    if (!link->has_core)
        return true;
    /* They come first, since the harness may be in an archive, and no -x applies to them there. */
    string_list words = {0};
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        const char *path = path_join(arena, folder, objects[i].name);
        if (objects[i].is_wanted && !file_write(path, objects[i].bytes, objects[i].size, error))
            return false;
        if (objects[i].is_wanted)
            strings_add(arena, &words, path);
    }
    const char *list = path_join(arena, folder, "exports");
    STRINGS_ADD(arena, &words, "-Wl,--wrap=abort,--wrap=__assert_fail", "-Xlinker",
                string_format(arena, "--dynamic-list=%s", list));
    strings_add_all(arena, &words, compiler->arguments);
    /* -fsanitize=fuzzer brings these along, and builds rely on it. */
    if (link->has_harness)
        STRINGS_ADD(arena, &words, "-Wl,--as-needed", "-lm", "-lpthread", "-ldl", "-lrt");
    if (link->has_harness && !link->is_static && !compiler->is_cxx_driver)
        strings_add(arena, &words, "-l:libstdc++.so.6");
    compiler->arguments = words;
    return file_write(list, exports, strlen(exports), error);
}
