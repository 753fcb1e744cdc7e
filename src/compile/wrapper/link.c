#include "compile/wrapper/link.h"

#include "base/environment.h"
#include "base/path.h"
#include "base/words.h"

#include <string.h>

/* What the argument passes on to the linker as it is, with the linker's own response files expanded. */
static string_list passed_words(struct arena *arena, const struct argument *argument)
{
    string_list words = {0};
    if (argument->input != INPUT_NONE)
        return words;
    char *rest = string_starts_with(argument->word, "-Wl,") ? arena_string(arena, argument->word + 4) : NULL;
    for (const char *word = strsep(&rest, ","); word; word = strsep(&rest, ","))
        strings_add(arena, &words, word);
    if (argument->value && STRING_IS_ONE_OF(argument->word, "-Xlinker", "--for-linker"))
        strings_add(arena, &words, argument->value);
    else if (string_starts_with(argument->word, "--for-linker="))
        strings_add(arena, &words, strchr(argument->word, '=') + 1);
    else if (string_starts_with(argument->word, "-z"))
        STRINGS_ADD(arena, &words, "-z", argument->value ? argument->value : argument->word + 2);
    else if (string_equals(argument->word, "--no-undefined"))
        strings_add(arena, &words, argument->word);
    return call_expand(arena, words);
}

/* Linkers take a long option with one dash or two. */
static const char *with_one_dash(const char *word)
{
    return word + string_starts_with(word, "--");
}

/* A call that has only headers precompiles them. */
static bool is_linked(const struct argument *argument)
{
    if (argument->input == INPUT_NONE)
        return string_starts_with(argument->word, "-l");
    return argument->language ? !strstr(argument->language, "header")
                              : !STRING_IS_ONE_OF(path_extension(argument->word), ".h", ".hh", ".hp", ".hpp",
                                                  ".hxx", ".h++", ".H", ".HPP", ".tcc");
}

enum link_product link_product(struct arena *arena, const struct call *call)
{
    bool has_input = false, has_libc = false, drops_libc = false, is_shared = false, is_partial = false;
    LIST_EACH (argument, call->arguments) {
        has_input |= is_linked(argument);
        drops_libc |= STRING_IS_ONE_OF(argument->word, "-nostdlib", "-nodefaultlibs", "-nolibc");
        string_list words = passed_words(arena, argument);
        LIST_EACH (word, words) {
            has_input |=
                string_starts_with(*word, "-l") || STRING_IS_ONE_OF(path_extension(*word), ".a", ".o");
            is_partial |= STRING_IS_ONE_OF(with_one_dash(*word), "-i", "-Ur", "-relocatable");
        }
        strings_add(arena, &words, argument->word);
        LIST_EACH (word, words) {
            has_libc |= string_equals(*word, "-lc");
            is_shared |= STRING_IS_ONE_OF(with_one_dash(*word), "-shared", "-Bshareable");
            is_partial |= string_equals(*word, "-r");
        }
    }
    if (!call->makes_code || !call->links || !has_input || is_partial)
        return LINK_OTHER;
    return is_shared ? LINK_SHARED_LIBRARY : has_libc || !drops_libc ? LINK_PROGRAM : LINK_OTHER;
}

bool link_is_static(const struct call *call)
{
    LIST_EACH (argument, call->arguments)
        if (STRING_IS_ONE_OF(with_one_dash(argument->word), "-static", "-static-pie"))
            return true;
    return false;
}

/* Puts a harmless word in the place of each that refuses undefined symbols: the option before it may be in an
 * argument of its own, and has to keep a value. Returns whether there was any. */
static bool allow_undefined(string_list words, const char **previous)
{
    bool is_changed = false;
    LIST_EACH (word, words) {
        const char *name = with_one_dash(*word), *before = *word;
        if (string_equals(*previous, "-z") && string_equals(*word, "defs"))
            *word = "combreloc";
        else if (string_starts_with(*previous, "-unresolved") && !strchr(*previous, '='))
            *word = "ignore-all";
        else if (STRING_IS_ONE_OF(name, "-no-undefined", "-zdefs", "-no-allow-shlib-undefined") ||
                 (string_starts_with(name, "-unresolved") && strchr(name, '=')))
            *word = "--allow-shlib-undefined";
        *previous = name;
        is_changed |= *word != before;
    }
    return is_changed;
}

/* Older build scripts of OSS-Fuzz link this library in the place of $LIB_FUZZING_ENGINE. */
static bool names_engine(struct arena *arena, const struct argument *argument, string_list passed)
{
    const char *whole = passed.count > 0 ? words_join(arena, passed, "")
                                         : string_format(arena, "%s%s", argument->word,
                                                         argument->value ? argument->value : "");
    return string_equals(whole, "-lFuzzingEngine");
}

/* A shared library gets the runtimes of the fuzzer and of the sanitizers from the program, so it has to be
 * let off having undefined symbols. */
void link_adapt_to_campaign(struct arena *arena, struct compiler *compiler)
{
    const char *engine = environment_value(LINK_ENGINE_VARIABLE),
               *object = environment_value(LINK_OBJECT_VARIABLE);
    if (!engine)
        return;
    struct call call = call_parse(arena, compiler->arguments, compiler->is_cxx_driver);
    enum link_product product = link_product(arena, &call);
    string_list words = {0};
    bool is_changed = false;
    const char *previous = "";
    LIST_EACH (argument, call.arguments) {
        string_list passed = passed_words(arena, argument);
        if (product == LINK_SHARED_LIBRARY && allow_undefined(passed, &previous)) {
            LIST_EACH (word, passed)
                STRINGS_ADD(arena, &words, "-Xlinker", *word);
            is_changed = true;
            continue;
        }
        bool is_engine = names_engine(arena, argument, passed);
        is_changed |= is_engine;
        strings_add(arena, &words, is_engine ? engine : argument->word);
        if (argument->value && !is_engine)
            strings_add(arena, &words, argument->value);
    }
    if (!is_changed) {
        words.count = 0;
        strings_add_all(arena, &words, compiler->arguments);
    }
    if (object && product == LINK_PROGRAM)
        STRINGS_ADD(arena, &words, "-Xlinker", object);
    compiler->arguments = words;
}
