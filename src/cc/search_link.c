#include "cc/search_link.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "cc/call.h"
#include "unit/settings.h"

#include <string.h>

static const char sanitize[] = "-fsanitize=";

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && !string_equals(word, *words))
        words++;
    return *words != NULL;
}

#define IS_ONE_OF(word, ...) is_one_of((word), (const char *const[]){__VA_ARGS__, NULL})

/* The flag without the fuzzer, or NULL if nothing is left of it. */
static const char *without_fuzzer(struct arena *arena, const char *flag, struct search_link *link)
{
    string_list kept = {0};
    char *rest = arena_string(arena, flag + strlen(sanitize));
    for (const char *name = strsep(&rest, ","); name; name = strsep(&rest, ",")) {
        link->has_harness |= string_equals(name, "fuzzer");
        link->has_malloc &= !IS_ONE_OF(name, "address", "hwaddress", "memory", "thread", "leak");
        if (!IS_ONE_OF(name, "fuzzer", "fuzzer-no-link"))
            strings_add(arena, &kept, name);
    }
    return kept.count > 0 ? string_format(arena, "%s%s", sanitize, words_join(arena, kept, ",")) : NULL;
}

static bool is_engine(const char *word)
{
    const char *engine = settings_variable("LIB_FUZZING_ENGINE");
    return string_equals(word, "-lFuzzingEngine") || (engine && string_equals(word, engine));
}

static bool makes_no_program(const char *word)
{
    return IS_ONE_OF(word, "-shared", "--shared", "-Wl,-shared", "-r", "-Wl,-r", "-nostdlib",
                     "-nodefaultlibs", "-nolibc");
}

bool search_link_plan(struct arena *arena, struct compiler *compiler, struct search_link *link,
                      struct error *error)
{
    struct call call = call_parse(arena, compiler->arguments, compiler->is_cxx_driver);
    *link = (struct search_link){.has_malloc = true};
    string_list words = {0};
    bool has_input = false, is_changed = false, makes_program = call.makes_code && call.links;
    LIST_EACH (argument, call.arguments) {
        const char *word = argument->word;
        if (IS_ONE_OF(word, "-m32", "-mx32") && call.makes_code)
            return FAIL(error, "a search build needs 64-bit addresses for its allocator\nleave out %s", word);
        if (string_starts_with(word, sanitize)) {
            word = without_fuzzer(arena, word, link);
        } else if (is_engine(word)) {
            link->has_harness = true;
            word = NULL;
        }
        is_changed |= !word || !string_equals(word, argument->word);
        has_input |= argument->input != INPUT_NONE && !string_ends_with(argument->word, ".h") &&
                     !(argument->language && strstr(argument->language, "header"));
        makes_program &= !makes_no_program(argument->word);
        link->is_static |= IS_ONE_OF(argument->word, "-static", "--static", "-static-pie");
        if (word)
            strings_add(arena, &words, word);
        if (word && argument->value)
            strings_add(arena, &words, argument->value);
    }
    if (is_changed)
        compiler->arguments = words;
    link->has_core = makes_program && has_input;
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
    if (link->has_harness && !link->is_static)
        strings_add(arena, &words, "-l:libstdc++.so.6");
    compiler->arguments = words;
    return file_write(list, exports, strlen(exports), error);
}
