#include "compile/compiler/call.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

#include <string.h>

/* Response files may name each other in a circle, and the real compiler has the words for that. */
enum { MOST_RESPONSE_FILES = 200 };

struct word {
    const char *text;
    bool is_from_file;
};

typedef LIST(struct word) word_list;

static const struct {
    const char *name; /* an extension, or a language for -x */
    enum input_kind input;
} input_kinds[] = {
    {".c", INPUT_C},
    {"c", INPUT_C},
    {".i", INPUT_PREPROCESSED},
    {"cpp-output", INPUT_PREPROCESSED},
    {"c++", INPUT_CXX},
    {".cc", INPUT_CXX},
    {".cpp", INPUT_CXX},
    {".cxx", INPUT_CXX},
    {".c++", INPUT_CXX},
    {".cp", INPUT_CXX},
    {".C", INPUT_CXX},
    {".CPP", INPUT_CXX},
    {".ii", INPUT_CXX},
    {".s", INPUT_OTHER_SOURCE},
    {".S", INPUT_OTHER_SOURCE},
    {".sx", INPUT_OTHER_SOURCE},
    {".h", INPUT_OTHER_SOURCE},
    {".hpp", INPUT_OTHER_SOURCE},
    {".m", INPUT_OTHER_SOURCE},
    {".mm", INPUT_OTHER_SOURCE},
    {".ll", INPUT_OTHER_SOURCE},
    {".bc", INPUT_OTHER_SOURCE},
    {".f", INPUT_OTHER_SOURCE},
    {".f90", INPUT_OTHER_SOURCE},
};

/* Like the compilers, takes a response file that cannot be read for an ordinary argument. */
static void expand(struct arena *arena, string_list words, bool is_from_file, string_list *files,
                   word_list *expanded)
{
    LIST_EACH (word, words) {
        const char *text = NULL;
        bool is_file = (*word)[0] == '@' && file_is_regular(*word + 1);
        if (is_file)
            strings_add(arena, files, *word + 1);
        if (is_file && files->count <= MOST_RESPONSE_FILES)
            encoding_read_file(arena, *word + 1, &text, &(struct error){0});
        if (!text) {
            LIST_PUSH(arena, *expanded, (struct word){*word, is_from_file});
            continue;
        }
        string_list inner = {0};
        words_split(arena, text, QUOTING_RESPONSE_FILE, &inner);
        expand(arena, inner, true, files, expanded);
    }
}

string_list call_expand(struct arena *arena, string_list words)
{
    word_list expanded = {0};
    string_list files = {0}, texts = {0};
    expand(arena, words, false, &files, &expanded);
    LIST_EACH (word, expanded)
        strings_add(arena, &texts, word->text);
    return texts;
}

static enum input_kind kind_of_input(const char *path, const char *language, bool is_cxx_driver)
{
    for (size_t i = 0; i < COUNT_OF(input_kinds); i++)
        if (string_equals(input_kinds[i].name, language ? language : path_extension(path)))
            return input_kinds[i].input == INPUT_C && !language && is_cxx_driver ? INPUT_CXX
                                                                                 : input_kinds[i].input;
    return language ? INPUT_OTHER_SOURCE : INPUT_LINKED;
}

/* CMake passes precompiled headers as `-Xclang -include-pch -Xclang FILE -Xclang -include -Xclang FILE`. */
static enum flag_role role_of_clang_flag(const struct call *call, const char *value)
{
    static const struct flag_rule rules[] = {
        {"-include", FORM_NEXT, FLAG_PREPROCESSOR},       {"-include-pch", FORM_NEXT, FLAG_PREPROCESSOR},
        {"-dependency-file", FORM_NEXT, FLAG_DEPENDENCY}, {"-MT", FORM_NEXT, FLAG_DEPENDENCY},
        {"-emit-pch", FORM_EXACT, FLAG_NO_COMPILE},       {"-ast-dump", FORM_EXACT, FLAG_NO_COMPILE},
    };
    const struct argument *last =
        call->arguments.count > 0 ? &call->arguments.items[call->arguments.count - 1] : NULL;
    const char *previous = last && last->value && string_equals(last->word, "-Xclang") ? last->value : "";
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (string_equals(value, rules[i].spelling) ||
            (rules[i].form == FORM_NEXT && string_equals(previous, rules[i].spelling)))
            return rules[i].role;
    return FLAG_COMMON;
}

/* `-Wp,-MD,FILE` takes a file, and may go on with flags that preprocessing needs. */
static bool has_more_than_dependencies(const char *word)
{
    return string_starts_with(word, "-Wp,") &&
           (strstr(word, ",-D") || strstr(word, ",-U") || strstr(word, ",-I"));
}

static void note_flag(struct call *call, struct argument *argument, const struct flag_rule *rule,
                      const char **language)
{
    const char *value = argument->value ? argument->value : argument->word + strlen(rule->spelling);
    argument->role = string_equals(argument->word, "-Xclang") ? role_of_clang_flag(call, value) : rule->role;
    if (has_more_than_dependencies(argument->word))
        argument->role = FLAG_PREPROCESSOR;
    if (argument->role == FLAG_OUTPUT)
        call->output = value;
    else if (argument->role == FLAG_LANGUAGE)
        *language = string_equals(value, "none") ? NULL : value;
    else if (argument->role == FLAG_TOO_HARD && !call->too_hard)
        call->too_hard = argument->word;
    call->makes_code &= argument->role != FLAG_NO_COMPILE;
    call->links &= argument->role != FLAG_NO_LINK;
    call->writes_assembly |=
        string_equals(argument->word, "-S") || string_equals(argument->word, "--assemble");
}

struct call call_parse(struct arena *arena, string_list words, bool is_cxx_driver)
{
    string_list files = {0};
    word_list expanded = {0};
    expand(arena, words, false, &files, &expanded);
    struct call call = {
        .response_files = files, .makes_code = files.count <= MOST_RESPONSE_FILES, .links = true};
    const char *language = NULL;
    bool has_ended_flags = false;
    for (size_t i = 0; i < expanded.count; i++) {
        /* The stages add flags after the inputs, so they do without clang's `--`. */
        if (!has_ended_flags && string_equals(expanded.items[i].text, "--")) {
            has_ended_flags = true;
            continue;
        }
        struct argument argument = {.word = expanded.items[i].text,
                                    .is_from_file = expanded.items[i].is_from_file};
        const struct flag_rule *rule = argument.word[0] == '-' ? flag_find(argument.word) : NULL;
        if (argument.word[0] != '-' || argument.word[1] == '\0' || has_ended_flags) {
            argument.input = kind_of_input(argument.word, language, is_cxx_driver);
            argument.language = language;
        } else if (rule) {
            if (rule->form == FORM_NEXT ||
                (rule->form == FORM_JOINED_OR_NEXT && string_equals(argument.word, rule->spelling))) {
                if (++i == expanded.count) {
                    call.makes_code = false;
                    break;
                }
                argument.value = expanded.items[i].text;
            }
            note_flag(&call, &argument, rule, &language);
        }
        LIST_PUSH(arena, call.arguments, argument);
    }
    return call;
}

bool call_has_role(const struct call *call, enum flag_role role)
{
    LIST_EACH (argument, call->arguments)
        if (argument->input == INPUT_NONE && argument->role == role)
            return true;
    return false;
}

bool call_has_input(const struct call *call, enum input_kind input)
{
    LIST_EACH (argument, call->arguments)
        if (argument->input == input)
            return true;
    return false;
}

bool call_is_mixed(const struct call *call)
{
    return call_has_input(call, INPUT_PREPROCESSED) || call_has_input(call, INPUT_CXX) ||
           call_has_input(call, INPUT_OTHER_SOURCE);
}

string_list call_dialect_flags(struct arena *arena, const struct call *call)
{
    string_list flags = {0};
    LIST_EACH (argument, call->arguments)
        if (argument->role == FLAG_DIALECT)
            strings_add(arena, &flags, argument->word);
    return flags;
}

string_list call_outputs(struct arena *arena, const struct call *call)
{
    string_list outputs = {0};
    if (call->output || call->links) {
        strings_add(arena, &outputs, call->output ? call->output : "a.out");
        return outputs;
    }
    LIST_EACH (argument, call->arguments)
        if (argument->input == INPUT_C)
            strings_add(
                arena, &outputs,
                path_with_extension(arena, path_name(argument->word), call->writes_assembly ? ".s" : ".o"));
    return outputs;
}
