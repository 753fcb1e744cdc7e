/* Commands and their options. One table serves parsing, --help, the manual page and completion. */
#ifndef FINECOV_CLI_COMMAND_H
#define FINECOV_CLI_COMMAND_H

#include "base/error.h"
#include "base/list.h"

#include <stdint.h>

#define OPTIONS(ROW)                                                                                         \
    ROW(INPUTS, "-i", "--inputs", "PATH", "a folder of inputs, or one input; may be repeated")               \
    ROW(OUTPUT, "-o", "--output", "PATH", "where the result goes")                                           \
    ROW(CRITERIA, NULL, "--criteria", "LIST",                                                                \
        "which labels (default: FINECOV_CRITERIA, or mcc,wm; fuzz has defaults of its own)")                 \
    ROW(MODE, NULL, "--mode", "MODE", "guide, measure or search (default: FINECOV_MODE, or guide)")          \
    ROW(TIME, NULL, "--time", "TIME", "how long, with any builds, such as 90s, 10m or 2h (default: 10m)")    \
    ROW(TIMEOUT, NULL, "--timeout", "TIME", "the limit for one input, such as 500ms or 5s (default: 1s)")    \
    ROW(JOBS, "-j", "--jobs", "N",                                                                           \
        "how many run at once (default: one fuzzer or search; replays and trials on all cores)")             \
    ROW(FRESH, NULL, "--fresh", NULL, "forget the inputs that the coverage file has")                        \
    ROW(FUZZER, NULL, "--fuzzer", "NAME", "afl (the default), libfuzzer, honggfuzz or symcc")                \
    ROW(STRATEGY, NULL, "--strategy", "NAME", "search (the default), frontier, all or plain")                \
    ROW(ROUND, NULL, "--round", "TIME", "rebuild the frontier this often (default: as the builds allow)")    \
    ROW(PLAIN_JOBS, NULL, "--plain-jobs", "N",                                                               \
        "how many of the jobs have no labels (default: half, rounded down)")                                 \
    ROW(SOURCE, NULL, "--source", "DIR", "the project's folder, which is only read (default: this one)")     \
    ROW(BUILD, NULL, "--build", "COMMAND", "a shell command that builds a copy of it")                       \
    ROW(RUN, NULL, "--run", "COMMAND", "the program and its arguments, with @@ for the input's file")        \
    ROW(OSS_FUZZ, NULL, "--oss-fuzz", "PATH",                                                                \
        "an OSS-Fuzz project's build.sh; --run may name some of its harnesses")                              \
    ROW(SANITIZE, NULL, "--sanitize", "LIST", "sanitizers beside address: undefined, integer, leak, memory") \
    ROW(DICTIONARY, "-x", "--dict", "PATH", "a dictionary of tokens; may be repeated")                       \
    ROW(SYNC, NULL, "--sync", "FOLDER",                                                                      \
        "trade inputs with a running fuzzer: AFL++'s -o, or libFuzzer's corpus")                             \
    ROW(FUZZER_ARGUMENTS, NULL, "--fuzzer-args", "WORDS", "options of the fuzzer's own")                     \
    ROW(NO_CMPLOG, NULL, "--no-cmplog", NULL, "run AFL++ without CmpLog")                                    \
    ROW(FAIL_ON_CRASH, NULL, "--fail-on-crash", NULL, "exit with 3 if a bug is found")                       \
    ROW(FAIL_ON_ARITHMETIC, NULL, "--fail-on-arithmetic", NULL,                                              \
        "exit with 3 if UBSan confirms an arithmetic fault")                                                 \
    ROW(ARGUMENTS, NULL, "--args", "WORDS",                                                                  \
        "the program's arguments; @@ is the input's file (default: stdin)")                                  \
    ROW(NO_PRUNE, NULL, "--no-prune", NULL, "keep infeasible labels, as FINECOV_PRUNE=0 does")               \
    ROW(LIST, NULL, "--list", NULL, "print each label")                                                      \
    ROW(JSON, NULL, "--json", NULL, "print each label, and the counts, as JSON")                             \
    ROW(FUNCTIONS, NULL, "--functions", NULL, "print every function, not just those that miss most")         \
    ROW(BLOCKERS, NULL, "--blockers", NULL, "print every blocker, and the functions that cannot be reached") \
    ROW(NEAR_MISSES, NULL, "--near-misses", NULL, "print every near miss")                                   \
    ROW(TOKENS, NULL, "--tokens", NULL, "print the tokens that the blockers suggest, as a dictionary")       \
    ROW(SARIF, NULL, "--sarif", NULL, "print a campaign's bugs as SARIF, for code scanning")                 \
    ROW(LCOV, NULL, "--lcov", NULL, "print a tracefile for genhtml, with labels as branches")                \
    ROW(HTML, NULL, "--html", "PATH", "write pages into this folder")                                        \
    ROW(FAIL_UNDER, NULL, "--fail-under", "PERCENT",                                                         \
        "exit with 3 if less of the feasible labels is covered")                                             \
    ROW(SLURM, NULL, "--slurm", NULL, "submit the builds and the trials as Slurm job arrays")                \
    ROW(NAME, NULL, "--name", "PATH", "the source's name in the log")                                        \
    ROW(REJECTIONS, NULL, "--rejections", "PATH", "the compiler's messages about an earlier attempt")        \
    ROW(COMPILER, NULL, "--compiler", "WORD", "a word of the real compiler's command")                       \
    ROW(HELP, "-h", "--help", NULL, "print this help")

enum option {
#define ROW(constant, letter, word, value, help) OPTION_##constant,
    OPTIONS(ROW)
#undef ROW
        OPTION_COUNT
};

#define OPTION_BIT(name) (UINT64_C(1) << OPTION_##name)

struct option_row {
    const char *letter, *word;
    const char *value; /* what its value is called, or NULL if it takes none */
    const char *help;
};

extern const struct option_row option_rows[OPTION_COUNT];

struct invocation {
    const char *values[OPTION_COUNT]; /* the last value given; "" for an option without one; else NULL */
    string_list every[OPTION_COUNT];  /* all values, for an option that may be repeated */
    string_list operands;
    string_list rest; /* after -- */
};

struct command {
    const char *name;
    const char *summary; /* NULL for a command that only finecov itself uses */
    const char *synopsis, *description, *examples;
    uint64_t options, required_options;
    bool (*run)(struct arena *arena, const struct invocation *invocation, struct error *error);
};

/* Ends with NULL. */
extern const struct command *const commands[];

extern const struct command command_fuzz, command_search, command_labels, command_instrument, command_cover,
    command_report, command_diff, command_minimize, command_doctor, command_experiment, command_rewrite,
    command_task;

bool command_has_option(const struct command *command, enum option option);

/* `words` follow the command's name. Required options are not asked for if --help is given. */
bool command_parse(struct arena *arena, const struct command *command, string_list words,
                   struct invocation *invocation, struct error *error);

/* The option's value as a time. A bare number is seconds. */
bool command_duration_ms(const struct invocation *invocation, enum option option, const char *fallback,
                         int64_t *duration_ms, struct error *error);

/* The value of -j, which may be NULL. */
bool command_jobs(const char *value, long fallback, size_t *jobs, struct error *error);

/* Whether each operand is a file. */
bool command_check_files(string_list paths, struct error *error);

#endif
