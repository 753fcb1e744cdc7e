#include "label/library.h"

#include <string.h>

#define READS(argument, length) {argument, length, false}
#define WRITES(argument, length) {argument, length, true}
#define STRING(argument, most) "__finecov_through(" argument ", 0, " most ")"
#define WHOLE(argument) STRING(argument, "-1")
#define COUNT "($0 > 0 ? __finecov_least($0, $3) : 0)"
#define PRINTED "($0 < 0 ? 0 : __finecov_least($0 + 1ul, $2))"
#define MATCHING(most) "__finecov_matching($1, $2, " most ")"

/* A length that is only a limit counts as far as the call really goes. */
static const struct library_function functions[] = {
    {.name = "memcpy", "ppn", {WRITES(1, "$3"), READS(2, "$3")}},
    {.name = "mempcpy", "ppn", {WRITES(1, "$3"), READS(2, "$3")}},
    {.name = "memmove", "ppn", {WRITES(1, "$3"), READS(2, "$3")}},
    {.name = "bcopy", "ppn", {READS(1, "$3"), WRITES(2, "$3")}},
    {.name = "memset", "pnn", {WRITES(1, "$3")}},
    {.name = "bzero", "pn", {WRITES(1, "$2")}},
    {.name = "memchr", "pnn", {READS(1, "__finecov_through($1, $2, $3)")}},
    {.name = "memcmp", "ppn", {READS(1, "$3"), READS(2, "$3")}, .compares = true},
    {.name = "bcmp", "ppn", {READS(1, "$3"), READS(2, "$3")}, .compares = true},
    {.name = "strcmp",
     "pp",
     {READS(1, MATCHING("-1")), READS(2, MATCHING("-1"))},
     .compares = true,
     .stops_at_null = true},
    {.name = "strncmp",
     "ppn",
     {READS(1, MATCHING("$3")), READS(2, MATCHING("$3"))},
     .compares = true,
     .stops_at_null = true},
    {.name = "strcasecmp", "pp", .compares = true, .stops_at_null = true, .ignores_case = true},
    {.name = "strncasecmp", "ppn", .compares = true, .stops_at_null = true, .ignores_case = true},
    {.name = "strstr", "pp", .compares = true, .stops_at_null = true, .finds = true},
    {.name = "strcasestr",
     "pp",
     .compares = true,
     .stops_at_null = true,
     .ignores_case = true,
     .finds = true},
    {.name = "memmem", "pnpn", {READS(1, "$2"), READS(3, "$4")}, .compares = true, .finds = true},
    {.name = "strnlen", "pn", {READS(1, STRING("$1", "$2"))}},
    {.name = "strdup", "p", {READS(1, WHOLE("$1"))}},
    {.name = "strlen", "p", {READS(1, "$0 + 1")}},
    {.name = "strcpy", "pp", {WRITES(1, WHOLE("$2")), READS(2, WHOLE("$2"))}},
    {.name = "strcat", "pp", {WRITES(1, WHOLE("$1") " - 1 + " WHOLE("$2")), READS(2, WHOLE("$2"))}},
    {.name = "strncpy", "ppn", {WRITES(1, "$3"), READS(2, STRING("$2", "$3"))}},
    {.name = "strncat",
     "ppn",
     {WRITES(1, WHOLE("$1") " + __finecov_length($2, $3)"), READS(2, STRING("$2", "$3"))}},
    {.name = "strlcpy", "ppn", {WRITES(1, STRING("$2", "$3"))}},
    {.name = "strlcat",
     "ppn",
     {WRITES(1, "__finecov_least(__finecov_length($1, $3) + " WHOLE("$2") ", $3)")}},
    {.name = "strndup", "pn", {READS(1, STRING("$1", "$2"))}},
    {.name = "sprintf", "p", {WRITES(1, "($0 < 0 ? 0 : $0 + 1ul)")}},
    {.name = "snprintf", "pn", {WRITES(1, PRINTED)}},
    {.name = "vsnprintf", "pn", {WRITES(1, PRINTED)}},
    {.name = "fgets", "pn", {WRITES(1, "($0 ? " STRING("$1", "$2") " : 0)")}},
    {.name = "fread", "pnn", {WRITES(1, "$0 * $2")}},
    {.name = "fwrite", "pnn", {READS(1, "$2 * $3")}},
    {.name = "read", "npn", {WRITES(2, COUNT)}},
    {.name = "pread", "npn", {WRITES(2, COUNT)}},
    {.name = "recv", "npn", {WRITES(2, COUNT)}},
    {.name = "write", "npn", {READS(2, COUNT)}},
    {.name = "pwrite", "npn", {READS(2, COUNT)}},
    {.name = "send", "npn", {READS(2, COUNT)}},
};

static bool has_arguments_for(const struct node *call, const char *parameters)
{
    if (call->child_count <= strlen(parameters))
        return false;
    for (size_t i = 0; parameters[i]; i++) {
        const struct node *argument = call->children[i + 1];
        bool fits = parameters[i] == 'p' ? argument->converted.kind == TYPE_POINTER
                                         : type_is_integer(argument->converted);
        if (!fits || argument->skip_reason != SKIP_NONE)
            return false;
    }
    return true;
}

const struct library_function *library_called(const struct node *node)
{
    static const char prefix[] = "__builtin_";
    const struct node *callee = node->kind == NODE_CALL ? node_without_parentheses(node->children[0]) : node;
    if (callee == node || callee->kind != NODE_FUNCTION || callee->is_own || node->is_type_uncertain)
        return NULL;
    const char *name = callee->name + (string_starts_with(callee->name, prefix) ? strlen(prefix) : 0);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (string_equals(name, functions[i].name) && has_arguments_for(node, functions[i].parameters))
            return &functions[i];
    return NULL;
}
