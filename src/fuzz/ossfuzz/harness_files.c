#include "fuzz/ossfuzz/harness_files.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "fuzz/output/status.h"

#include <ctype.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct reading {
    struct arena *arena;
    const char *harness, *dictionary;
    const struct fuzzer *fuzzer;
    string_list fuzzer_options, unused;
};

/* The user's own come last, and so win. */
static void add_sanitizer_option(struct arena *arena, const char *variable, const char *key,
                                 const char *value)
{
    const char *others = getenv(variable);
    setenv(variable, string_format(arena, "%s=%s%s%s", key, value, others ? ":" : "", others ? others : ""),
           1);
}

static void add_fuzzer_option(struct reading *reading, const char *key, const char *value)
{
    struct arena *arena = reading->arena;
    if (string_equals(key, "dict"))
        reading->dictionary = path_join(arena, path_folder(arena, reading->harness), value);
    else if (reading->fuzzer == &fuzzer_libfuzzer)
        strings_add(arena, &reading->fuzzer_options, string_format(arena, "-%s=%s", key, value));
    else if (string_equals(key, "max_len") && strtol(value, NULL, 10) > 0)
        STRINGS_ADD(arena, &reading->fuzzer_options, reading->fuzzer->length_option,
                    arena_string(arena, value));
    else if (!STRING_IS_ONE_OF(key, "max_len", "close_fd_mask", "detect_leaks", "len_control"))
        strings_add(arena, &reading->unused, arena_string(arena, key));
}

/* inih knows only comments that follow a semicolon. */
static const char *without_comment_or_quotes(struct arena *arena, const char *value)
{
    const char *comment = strstr(value, " #");
    value = string_trim(arena, value, comment ? (size_t)(comment - value) : strlen(value));
    size_t length = strlen(value);
    bool is_quoted = length >= 2 && strchr("\"'", value[0]) && value[length - 1] == value[0];
    return is_quoted ? arena_copy(arena, value + 1, length - 2) : value;
}

static int take_option(void *context, const char *section, const char *name, const char *value)
{
    static const char *const variables[][2] = {
        {"asan", "ASAN_OPTIONS"}, {"ubsan", "UBSAN_OPTIONS"}, {"msan", "MSAN_OPTIONS"}};
    struct reading *reading = context;
    char *key = arena_string(reading->arena, name);
    for (char *at = key; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    value = without_comment_or_quotes(reading->arena, value);
    const char *variable = NULL;
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        variable = strcasecmp(section, variables[i][0]) == 0 ? variables[i][1] : variable;
    if (variable)
        add_sanitizer_option(reading->arena, variable, key, value);
    else if (strcasecmp(section, "libfuzzer") == 0)
        add_fuzzer_option(reading, key, value);
    else
        strings_add(reading->arena, &reading->unused, key);
    return 1;
}

static bool read_options(struct reading *reading, struct error *error)
{
    struct arena *arena = reading->arena;
    const char *path = string_format(arena, "%s.options", reading->harness);
    const char *text = NULL;
    if (!file_exists(path))
        return true;
    if (!encoding_read_file(arena, path, &text, error))
        return false;
    string_list lines = {0};
    while (text && *text)
        strings_add(arena, &lines, encoding_take_line(arena, &text));
    int line = text ? ini_parse_string(words_join(arena, lines, "\n"), take_option, reading) : 1;
    if (reading->unused.count > 0)
        status_note("warning: %s has options that are not used with %s: %s", path_name(path),
                    reading->fuzzer->title, words_join(arena, reading->unused, ", "));
    return line == 0 ||
           FAIL(error, "%s:%d: this is neither a [section] nor `key = value`\ncorrect it in the project",
                path_name(path), line);
}

bool harness_files_apply(struct arena *arena, const char *harness, struct campaign *campaign,
                         struct error *error)
{
    struct reading reading = {arena, harness, string_format(arena, "%s.dict", harness), campaign->fuzzer,
                              {0},   {0}};
    if (!read_options(&reading, error))
        return false;
    strings_add_all(arena, &reading.fuzzer_options, campaign->fuzzer_options);
    campaign->fuzzer_options = reading.fuzzer_options;

    string_list seeds = {0};
    strings_add_all(arena, &seeds, campaign->seeds);
    static const char *const endings[] = {"_seed_corpus.zip", "_seed_corpus"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (file_exists(string_format(arena, "%s%s", harness, endings[i])))
            strings_add(arena, &seeds, string_format(arena, "%s%s", harness, endings[i]));
    campaign->seeds = seeds;

    token_list tokens = {0};
    struct error unreadable;
    if (file_exists(reading.dictionary) &&
        !dictionary_read(arena, (string_list){&reading.dictionary, 1, 0}, &tokens, &unreadable))
        status_warn(&unreadable, "the campaign goes on without the rest of that dictionary");
    LIST_EACH (token, campaign->tokens)
        LIST_PUSH(arena, tokens, *token);
    campaign->tokens = tokens;
    campaign->dictionary = tokens.count > 0 ? dictionary_format(arena, tokens) : NULL;
    return true;
}
