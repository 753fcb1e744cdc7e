#include "cli/help.h"

#include "label/criteria.h"

#include <string.h>

static const char about[] = "Makes an unmodified fuzzer aim at objectives that are finer than branches.";

void help_print_overview(FILE *stream)
{
    fprintf(stream, "usage: finecov COMMAND [OPTIONS]\n\n%s\n\ncommands:\n", about);
    for (const struct command *const *command = commands; *command; command++)
        if ((*command)->summary)
            fprintf(stream, "  %-11s %s\n", (*command)->name, (*command)->summary);
    fputs("\nexamples:\n"
          "  finecov fuzz -o out --time 5m parser.c harness.c\n"
          "  CC=finecov-cc ./configure && make\n\n"
          "See `finecov COMMAND --help`, `finecov --version`, and finecov-cc(1) for labelling any build.\n",
          stream);
}

static const char *spelling_of(struct arena *arena, const struct option_row *row)
{
    return string_format(arena, "%s%s%s%s%s", row->letter ? row->letter : "", row->letter ? ", " : "",
                         row->word, row->value ? " " : "", row->value ? row->value : "");
}

void help_print_command(const struct command *command)
{
    struct text criteria = {.arena = arena_new()};
    printf("usage: finecov %s %s\n\n%s\n\noptions:\n", command->name, command->synopsis,
           command->description);
    for (enum option option = 0; option < OPTION_COUNT; option++)
        if (command_has_option(command, option))
            printf("  %-21s %s\n", spelling_of(criteria.arena, &option_rows[option]),
                   option_rows[option].help);
    criteria_add_help(&criteria);
    if (command_has_option(command, OPTION_CRITERIA))
        printf("\ncriteria:\n%s", text_string(&criteria));
    printf("\nexamples:\n%s\n", command->examples);
    arena_free(criteria.arena);
}

static void print_roff(const char *text)
{
    for (const char *at = text; *at; at++) {
        if ((at == text || at[-1] == '\n') && (*at == '.' || *at == '\''))
            fputs("\\&", stdout);
        if (*at == '-' || *at == '\\' || *at == '\'')
            fputs(*at == '-' ? "\\-" : *at == '\\' ? "\\e" : "\\(aq", stdout);
        else
            putchar(*at);
    }
    putchar('\n');
}

static void print_manual_command(struct arena *arena, const struct command *command)
{
    printf(".SS finecov %s\n.B finecov %s\n", command->name, command->name);
    print_roff(command->synopsis);
    puts(".PP");
    print_roff(command->description);
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        if (!command_has_option(command, option) || option == OPTION_HELP)
            continue;
        fputs(".TP\n.B ", stdout);
        print_roff(spelling_of(arena, &option_rows[option]));
        print_roff(option_rows[option].help);
    }
    puts(".PP\n.EX");
    print_roff(command->examples);
    puts(".EE");
}

void help_print_manual(void)
{
    struct text criteria = {.arena = arena_new()};
    printf(".TH FINECOV 1 \"\" \"finecov " FINECOV_VERSION
           "\"\n.SH NAME\nfinecov \\- fuzz C code with labels\n"
           ".SH SYNOPSIS\n.B finecov\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n%s\n"
           "Each objective, a \\fIlabel\\fP, becomes a branch that does nothing.\n.SH COMMANDS\n",
           about);
    for (const struct command *const *command = commands; *command; command++)
        if ((*command)->summary)
            print_manual_command(criteria.arena, *command);
    criteria_add_help(&criteria);
    puts(".SH CRITERIA\n.EX");
    print_roff(text_string(&criteria));
    puts(".EE\n.SH EXIT STATUS\n0 when done, also if crashes were found; 1 on failure; 2 on wrong usage; 3 "
         "if a threshold was missed.\n"
         ".SH SEE ALSO\n.BR finecov\\-cc (1),\nwhose variables these commands read as well.");
    arena_free(criteria.arena);
}

static void print_offer(const char *pattern, const char *words)
{
    printf("    %s) words='%s' ;;\n", pattern, words);
}

void help_print_completion(void)
{
    struct text names = {.arena = arena_new()}, criteria = {.arena = names.arena};
    puts("# bash completion for finecov\n_finecov() {\n"
         "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words='' "
         "start=''\n"
         "    case $COMP_CWORD:${COMP_WORDS[1]}:$previous:$current in");
    for (const struct command *const *command = commands; *command; command++)
        if ((*command)->summary)
            text_add_format(&names, "%s ", (*command)->name);
    print_offer("1:*", string_format(names.arena, "%s--help --version", text_string(&names)));
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        text_add_format(&criteria, "%s ", criterion_name(criterion));
    printf("    *:--criteria:*) words='%sdcc wm all' start=${current%%\"${current##*,}\"} ;;\n",
           text_string(&criteria));
    print_offer("2:experiment:*:[!-]* | 2:experiment:*:", "run status report");
    print_offer("*:--mode:*", "guide measure");
    print_offer("*:--strategy:*", "frontier all plain");
    print_offer("*:--fuzzer:*", "afl libfuzzer honggfuzz symcc");
    print_offer("*:--sanitize:*", "address address,undefined undefined memory leak");
    for (const struct command *const *command = commands; *command; command++) {
        struct text options = {.arena = names.arena};
        for (enum option option = 0; option < OPTION_COUNT; option++)
            if (command_has_option(*command, option))
                text_add_format(&options, "%s ", option_rows[option].word);
        if ((*command)->summary)
            print_offer(string_format(names.arena, "*:%s:*:-*", (*command)->name), text_string(&options));
    }
    puts("    esac\n    mapfile -t COMPREPLY < <(compgen -P \"$start\" -W \"$words\" -- "
         "\"${current#\"$start\"}\")\n}\n"
         "complete -o default -F _finecov finecov");
    arena_free(names.arena);
}
