#include "campaign/target.h"

#include "base/text.h"
#include "base/words.h"

const char *target_name(const struct target *target)
{
    return target->tree               ? target->program
           : target->builds.count > 0 ? target->builds.items[0]
                                      : target->sources.items[0];
}

static void add_option(struct arena *arena, const char *option, string_list words, string_list *settings)
{
    if (words.count > 0)
        STRINGS_ADD(arena, settings, option,
                    words_quote(arena, words_join(arena, words, " "), QUOTING_SHELL));
}

const char *target_settings(struct arena *arena, const struct target *target)
{
    string_list settings = {0}, run = {0};
    strings_add_all(arena, &run, target->environment);
    if (target->tree) {
        STRINGS_ADD(arena, &settings, "--build", words_quote(arena, target->build_command, QUOTING_SHELL));
        strings_add(arena, &run, target->program);
    }
    strings_add_all(arena, &run, target->arguments);
    add_option(arena, target->tree ? "--run" : "--args", run, &settings);
    if (target->flags.count > 0)
        STRINGS_ADD(arena, &settings, "--", words_join(arena, target->flags, " "));
    return words_join(arena, settings, " ");
}
