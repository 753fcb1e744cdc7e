#include "fuzz/builds/target.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/words.h"

#include <stdlib.h>

const char *target_name(const struct target *target)
{
    return target->program_folder     ? path_name(target->program)
           : target->tree             ? target->program
           : target->builds.count > 0 ? target->builds.items[0]
                                      : target->sources.items[0];
}

static void add_option(struct arena *arena, const char *option, string_list words, string_list *settings)
{
    if (words.count > 0)
        STRINGS_ADD(arena, settings, option,
                    words_quote(arena, words_join(arena, words, " "), QUOTING_SHELL));
}

static void add_variables(struct arena *arena, const char *const *names, string_list *settings)
{
    for (; *names; names++) {
        const char *value = getenv(*names);
        if (value && *value)
            strings_add(arena, settings,
                        words_assignment(arena, string_format(arena, "%s=%s", *names, value)));
    }
}

/* A fix may add or remove any other source. */
static const char *find_entry(const struct target *target)
{
    static const char *const marks[] = {"LLVMFuzzerTestOneInput", " main(", "\nmain(", " main ("};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        LIST_EACH (source, target->sources)
            if (file_has(*source, marks[i]))
                return *source;
    return target->given[BUILD_PLAIN];
}

const char *target_settings(struct arena *arena, const struct target *target)
{
    static const char *const of_all[] = {"FINECOV_CC",   "ASAN_OPTIONS", "UBSAN_OPTIONS",
                                         "LSAN_OPTIONS", "MSAN_OPTIONS", NULL};
    static const char *const of_projects[] = {"CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", NULL};
    string_list settings = {0}, run = {0};
    add_variables(arena, of_all, &settings);
    if (target->tree)
        add_variables(arena, of_projects, &settings);
    const char *entry = find_entry(target);
    if (entry)
        strings_add(arena, &settings, words_quote(arena, path_name(entry), QUOTING_SHELL));
    strings_add_all(arena, &run, target->environment);
    if (target->program_folder) {
        strings_add(arena, &settings, "--oss-fuzz");
        strings_add(arena, &run, target_name(target));
    } else if (target->tree) {
        STRINGS_ADD(arena, &settings, "--build", words_quote(arena, target->build_command, QUOTING_SHELL));
        strings_add(arena, &run, target->program);
    }
    strings_add_all(arena, &run, target->arguments);
    add_option(arena, target->tree ? "--run" : "--args", run, &settings);
    if (target->flags.count > 0)
        STRINGS_ADD(arena, &settings, "--", words_join(arena, target->flags, " "));
    return words_join(arena, settings, " ");
}
