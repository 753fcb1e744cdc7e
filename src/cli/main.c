/* finecov: finds the command, and reports its error. */
#include "base/process.h"
#include "cli/help.h"

#include <errno.h>
#include <string.h>

const struct command *const commands[] = {
    &command_fuzz, &command_search,   &command_labels, &command_instrument, &command_cover,   &command_report,
    &command_diff, &command_minimize, &command_doctor, &command_experiment, &command_rewrite, &command_task,
    NULL,
};

static void print_version(void)
{
    puts("finecov " FINECOV_VERSION);
}

static void print_help(void)
{
    help_print_overview(stdout);
}

static const struct {
    const char *word;
    void (*print)(void);
} queries[] = {
    {"--help", print_help},
    {"-h", print_help},
    {"help", print_help},
    {"--version", print_version},
    {"--manual", help_print_manual},
    {"--completion", help_print_completion},
};

static bool run(struct arena *arena, const char *name, string_list words, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        if (string_equals(name, queries[i].word)) {
            queries[i].print();
            return true;
        }
    }
    const struct command *const *command = commands;
    while (*command && !string_equals((*command)->name, name))
        command++;
    if (!*command)
        return FAIL_USAGE(error, "unknown command '%s'\nsee `finecov --help`", name);
    struct invocation invocation;
    if (!command_parse(arena, *command, words, &invocation, error))
        return false;
    if (!invocation.values[OPTION_HELP])
        return (*command)->run(arena, &invocation, error);
    help_print_command(*command);
    return true;
}

int main(int count, char **values)
{
    if (count < 2) {
        help_print_overview(stderr);
        return EXIT_USAGE;
    }
    struct arena *arena = arena_new();
    struct error error;
    bool is_done =
        run(arena, values[1], (string_list){(const char **)values + 2, (size_t)count - 2, 0}, &error);
    arena_free(arena);
    if (is_done && (fflush(stdout) != 0 || ferror(stdout)))
        is_done = FAIL(&error, "cannot write the result: %s\ncheck that there is room where it goes",
                       strerror(errno));
    interrupt_deliver();
    return is_done ? EXIT_DONE : (int)error_report(&error, "finecov");
}
