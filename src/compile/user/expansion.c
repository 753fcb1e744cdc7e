#include "compile/user/expansion.h"

#include "base/file.h"
#include "base/logfile.h"
#include "base/path.h"
#include "base/process.h"
#include "compile/compiler/compiler.h"

#include <stdlib.h>
#include <string.h>

#define BEGIN "__finecov_begin"
#define END "__finecov_end"

static struct text write_predicates(struct arena *arena, const struct source *source,
                                    const struct placements *placements)
{
    struct text text = {.arena = arena};
    size_t next = 0;
    LIST_EACH (placement, placements->list) {
        for (; next < source->definitions.count &&
               source->definitions.items[next].position <= placement->statement.first;
             next++) {
            const struct definition *definition = &source->definitions.items[next];
            text_add_format(&text, "#undef %s\n", definition->name);
            if (definition->rest)
                text_add_format(&text, "#define %s%s\n", definition->name, definition->rest);
        }
        /* Messages name the placement by its number, and __LINE__ is the statement's. */
        text_add_format(&text, "#line %u \"" BEGIN "%zu\"\n" BEGIN " %s " END "\n", placement->request->line,
                        (size_t)(placement - placements->list.items), placement->request->predicate);
    }
    return text;
}

static bool explain_failure(struct arena *arena, const struct placements *placements, const char *log,
                            struct error *error)
{
    const char *place = strstr(file_read_or_empty(arena, log), BEGIN),
               *message = place ? strstr(place, "error: ") : NULL;
    size_t number = place ? strtoul(place + strlen(BEGIN), NULL, 10) : 0;
    if (!message || number >= placements->list.count)
        return FAIL_USAGE(error,
                          "the compiler cannot expand the macros of %s: %s\ncheck it with `finecov doctor`",
                          placements->requests->path, logfile_tail(arena, log, 1));
    message += strlen("error: ");
    return requests_refuse(
        placements->requests, placements->list.items[number].request,
        string_format(arena, "the predicate does not compile (%.*s)", (int)strcspn(message, "\n"), message),
        "use its macros as the source does", error);
}

static bool read_predicates(struct arena *arena, const char *at, struct placements *placements,
                            struct error *error)
{
    LIST_EACH (placement, placements->list) {
        const char *begin = strstr(at, BEGIN " "), *end = begin ? strstr(begin, END) : NULL;
        char *predicate =
            end ? string_trim(arena, begin + strlen(BEGIN), (size_t)(end - begin) - strlen(BEGIN)) : NULL;
        for (char *line_end = predicate; line_end && (line_end = strchr(line_end, '\n'));)
            *line_end = ' ';
        if (!predicate || !requests_is_enclosed(predicate))
            return requests_refuse(placements->requests, placement->request,
                                   "a macro makes the predicate more than one expression",
                                   "write it without that macro", error);
        placement->predicate = predicate;
        at = end;
    }
    return true;
}

bool expansion_run(struct arena *arena, string_list compiler, const char *folder, const struct source *source,
                   struct placements *placements, struct error *error)
{
    const char *input = path_join(arena, folder, "predicates.c"),
               *output = path_join(arena, folder, "predicates.i"),
               *log = path_join(arena, folder, "predicates.log");
    struct text text = write_predicates(arena, source, placements);
    struct process process = {.input = "/dev/null", .output = log, .errors = log};
    strings_add_all(arena, &process.arguments, compiler);
    STRINGS_ADD(arena, &process.arguments, "-w", "-E", "-P", "-undef", "-nostdinc",
                "-fdiagnostics-color=never", input, "-o", output);
    STRINGS_ADD(arena, &process.environment, COMPILER_NESTED_VARIABLE "=1", "DEPENDENCIES_OUTPUT",
                "SUNPRO_DEPENDENCIES", "LC_ALL=C");
    int status = 0;
    if (!file_write(input, text.bytes, text.length, error) ||
        !process_run_tool(&process, PROCESS_TOOL_MS, &status, error))
        return false;
    return status == 0 ? read_predicates(arena, file_read_or_empty(arena, output), placements, error)
                       : explain_failure(arena, placements, log, error);
}
