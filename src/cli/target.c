#include "cli/target.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "coverage/replay/program.h"
#include "fuzz/ossfuzz/project.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_files(struct arena *arena, const struct invocation *invocation, struct target *target,
                       struct error *error)
{
    if (invocation->operands.count == 0)
        return FAIL_USAGE(error, "give the C files to fuzz, or --build and --run\nusage: finecov fuzz %s",
                          command_fuzz.synopsis);
    *target = (struct target){.flags = invocation->rest, .home = path_absolute(arena, ".")};
    if (invocation->values[OPTION_ARGUMENTS])
        words_split(arena, invocation->values[OPTION_ARGUMENTS], QUOTING_SHELL, &target->arguments);
    LIST_EACH (operand, invocation->operands)
        strings_add(arena, file_is_program(*operand) ? &target->builds : &target->sources, *operand);
    if (target->builds.count > 0 && target->sources.count + target->flags.count > 0)
        return command_check_files(target->sources, error) &&
               FAIL_USAGE(error,
                          "%s is a program, so nothing is compiled\ngive either builds or C files; a "
                          "program's arguments go in --args",
                          target->builds.items[0]);
    return command_check_files(target->sources, error);
}

static bool is_for_shell(const char *word)
{
    static const char *const operators[] = {"<", ">", ">>", "|", "||", "&&", ";", "2>", "2>&1", "<@@", "&>"};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (string_equals(word, operators[i]))
            return true;
    return strstr(word, ">/dev/") != NULL;
}

/* Returns whether the command has the folder's path, other than as the start of a longer name. */
static bool names_folder(const char *command, const char *folder)
{
    for (const char *at = strstr(command, folder); at; at = strstr(at + 1, folder)) {
        char after = at[strlen(folder)];
        bool is_start = at == command || strchr(" \t\n'\"=:", at[-1]) || (at > command + 1 && at[-2] == '-');
        if (is_start && (after == '\0' || strchr("/ \t\n'\";&|)", after)))
            return true;
    }
    return false;
}

/* Fuzzers and replays add their own options to those of a sanitizer, which they find in our environment. */
static void add_variable(struct arena *arena, const char *assignment, struct target *target)
{
    size_t length = strcspn(assignment, "=");
    const char *name = arena_copy(arena, assignment, length);
    if (string_ends_with(name, "SAN_OPTIONS"))
        setenv(name, assignment + length + 1, 1);
    else
        strings_add(arena, &target->environment, program_word_with_input(arena, assignment, "/dev/stdin"));
}

static bool read_run(struct arena *arena, const char *command, struct target *target, struct error *error)
{
    string_list words = {0};
    words_split(arena, command, QUOTING_SHELL, &words);
    LIST_EACH (word, words) {
        if (is_for_shell(*word))
            return FAIL_USAGE(
                error,
                "--run has '%s', but no shell runs it\ngive just the program and its arguments; "
                "without @@, the input is on stdin",
                *word);
        if (target->tree && (target->program || environment_is_assignment(*word)) &&
            names_folder(*word, target->tree))
            return FAIL_USAGE(
                error,
                "--run names %s, and the program runs in a copy of that\nuse paths relative to --source",
                target->tree);
        if (target->program)
            strings_add(arena, &target->arguments, *word);
        else if (environment_is_assignment(*word))
            add_variable(arena, *word, target);
        else if (!string_equals(*word, "env"))
            target->program = *word;
    }
    return true;
}

static bool check_program(struct arena *arena, struct target *target, struct error *error)
{
    const char *program = target->program ? target->program : "/";
    if (program[0] == '/')
        program = path_below(target->tree, path_absolute(arena, program));
    if (!program || string_starts_with(program, "../") || strstr(program, "/../"))
        return FAIL_USAGE(error, "--run does not begin with a program below --source\nname one that --build "
                                 "makes, as in './prog @@'");
    while (string_starts_with(program, "./"))
        program += 2;
    target->program = program;
    return true;
}

static bool check_tree(struct arena *arena, const char *name, const struct target *target, const char *output,
                       struct error *error)
{
    if (!file_is_folder(target->tree))
        return FAIL(error, "there is no folder %s\ngive --source the top folder of the project", name);
    const char *out = path_absolute(arena, output);
    if (string_equals(out, target->tree) || path_below(out, target->tree))
        return FAIL_USAGE(error, "--source lies in %s, which a campaign writes to\ngive -o another folder",
                          output);
    if (!target->program_folder && names_folder(target->build_command, target->tree))
        return FAIL_USAGE(error,
                          "--build names %s, and so would not build in a copy of it\n"
                          "use relative paths, or $PWD inside single quotes",
                          target->tree);
    return true;
}

/* --run names one of them, and any others stand by themselves. */
static bool read_builds(struct arena *arena, const struct invocation *invocation, struct target *target,
                        struct error *error)
{
    const char *source = invocation->values[OPTION_SOURCE];
    *target = (struct target){.home = path_absolute(arena, source ? source : ".")};
    if (invocation->rest.count > 0 || invocation->values[OPTION_ARGUMENTS])
        return FAIL_USAGE(
            error, "--args and flags after -- do not go with --run\nput the command for --run in quotes, "
                   "with all its words");
    if (!read_run(arena, invocation->values[OPTION_RUN], target, error))
        return false;
    const char *program = target->program ? target->program : "";
    strings_add(arena, &target->builds,
                source && program[0] != '/' ? path_join(arena, source, program) : program);
    strings_add_all(arena, &target->builds, invocation->operands);
    LIST_EACH (build, target->builds)
        if (!file_is_program(*build))
            return FAIL_USAGE(error,
                              "--build is missing, and '%s' is no program that is built already\nwrite, for "
                              "example: --build make --run './prog @@'",
                              *build);
    return true;
}

static bool read_oss_fuzz(struct arena *arena, const struct invocation *invocation, struct target *target,
                          struct error *error)
{
    const char *const *values = invocation->values;
    if (invocation->operands.count > 0 || invocation->rest.count > 0 || values[OPTION_ARGUMENTS] ||
        values[OPTION_BUILD])
        return FAIL_USAGE(error, "C files, --build, --args and flags after -- do not go with "
                                 "--oss-fuzz\nleave them out; flags go in CFLAGS");
    const char *name = values[OPTION_SOURCE] ? values[OPTION_SOURCE] : ".";
    return project_read(arena, values[OPTION_OSS_FUZZ], name, target, error) &&
           check_tree(arena, name, target, values[OPTION_OUTPUT], error);
}

bool target_read(struct arena *arena, const struct invocation *invocation, struct target *target,
                 struct error *error)
{
    const char *const *values = invocation->values;
    if (values[OPTION_OSS_FUZZ])
        return read_oss_fuzz(arena, invocation, target, error);
    if (!values[OPTION_SOURCE] && !values[OPTION_BUILD] && !values[OPTION_RUN])
        return read_files(arena, invocation, target, error);
    if (!values[OPTION_RUN])
        return FAIL_USAGE(error,
                          "--run is missing\nwrite, for example: --source . --build make --run './prog @@'");
    if (!values[OPTION_BUILD])
        return read_builds(arena, invocation, target, error);
    if (invocation->operands.count > 0 || invocation->rest.count > 0 || values[OPTION_ARGUMENTS])
        return FAIL_USAGE(error, "C files, --args and flags after -- do not go with --build\nput each of the "
                                 "commands for --build and --run in quotes, with all its words");
    const char *name = values[OPTION_SOURCE] ? values[OPTION_SOURCE] : ".";
    *target = (struct target){.tree = path_absolute(arena, name), .build_command = values[OPTION_BUILD]};
    return check_tree(arena, name, target, values[OPTION_OUTPUT], error) &&
           read_run(arena, values[OPTION_RUN], target, error) && check_program(arena, target, error);
}
