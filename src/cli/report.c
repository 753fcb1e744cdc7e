/* finecov report. */
#include "base/file.h"
#include "base/path.h"
#include "cli/command.h"
#include "coverage/report/advice_json.h"
#include "coverage/report/advice_text.h"
#include "coverage/report/groups.h"
#include "coverage/report/lcov.h"
#include "coverage/report/listing.h"
#include "coverage/report/summary.h"
#include "coverage/store/store.h"
#include "fuzz/bugs/bug_file.h"
#include "fuzz/bugs/bug_text.h"
#include "fuzz/bugs/html_bugs.h"
#include "fuzz/bugs/sarif.h"
#include "fuzz/output/folder.h"

enum { SHOWN_BLOCKERS = 5, SHOWN_MISSES = 10, SHOWN_UNREACHABLES = 5, SHOWN_FUNCTIONS = 20 };

static const enum option forms[] = {OPTION_FUNCTIONS, OPTION_BLOCKERS, OPTION_NEAR_MISSES, OPTION_TOKENS,
                                    OPTION_LIST,      OPTION_JSON,     OPTION_LCOV,        OPTION_SARIF};

/* What was named: a coverage file, and the campaign that it is of, if any. */
struct subject_of_report {
    const char *campaign;
    struct coverage coverage;
    struct bugs bugs;
};

static void print_summary(struct arena *arena, const struct advice *advice,
                          const struct subject_of_report *subject, size_t most_functions)
{
    if (subject->campaign && advice->coverage->inputs.count == 0) {
        puts("No coverage has been measured, since no build with labels was ready. Run the campaign again "
             "with a longer --time.");
        bug_text_print(arena, &subject->bugs, subject->campaign);
        return;
    }
    summary_print_inputs(advice->coverage, stdout);
    if (subject->campaign)
        bug_text_print(arena, &subject->bugs, subject->campaign);
    advice_print_blockers(arena, advice, SHOWN_BLOCKERS);
    advice_print_unreachables(arena, advice, SHOWN_UNREACHABLES);
    advice_print_misses(arena, advice, SHOWN_MISSES);
    advice_print_lines(arena, advice);
    putchar('\n');
    summary_print_criteria(arena, advice->coverage, stdout);
    putchar('\n');
    summary_print_files(arena, advice->coverage, stdout);
    putchar('\n');
    summary_print_functions(arena, advice->coverage, most_functions, stdout);
    advice_print_gaps(arena, &advice->gaps, most_functions, stdout);
    advice_print_unmeasured(&advice->gaps);
}

static void print_json(json_t *value)
{
    json_dumpf(value, stdout, JSON_INDENT(1));
    putchar('\n');
    json_decref(value);
}

/* Forms that have no place for code without labels name it on standard error. */
static void print_form(struct arena *arena, const char *const *values, const struct advice *advice,
                       const struct bugs *bugs)
{
    if (values[OPTION_JSON]) {
        json_t *members = advice_json(arena, advice);
        if (bugs)
            bug_files_summarise(bugs, members);
        listing_print_json(advice->coverage, members, stdout);
    } else if (values[OPTION_SARIF]) {
        print_json(sarif_of(arena, bugs, &advice->gaps));
    } else if (values[OPTION_LCOV]) {
        lcov_print(advice, stdout);
    } else if (values[OPTION_LIST]) {
        listing_print_text(advice->coverage, stdout);
    } else if (values[OPTION_TOKENS]) {
        const char *dictionary = advice_dictionary(arena, advice);
        fputs(dictionary[0] ? dictionary : "finecov: warning: no blocker suggests a token\n",
              dictionary[0] ? stdout : stderr);
    } else if (values[OPTION_BLOCKERS]) {
        advice_print_blockers(arena, advice, SIZE_MAX);
        advice_print_unreachables(arena, advice, SIZE_MAX);
        advice_print_unmeasured(&advice->gaps);
    } else if (values[OPTION_NEAR_MISSES]) {
        advice_print_misses(arena, advice, SIZE_MAX);
        advice_print_unmeasured(&advice->gaps);
    } else {
        printf("%s/index.html\n", values[OPTION_HTML]);
    }
    fflush(stdout);
    bool has_place = values[OPTION_JSON] || values[OPTION_SARIF];
    advice_print_gaps(arena, has_place ? &(struct gaps){.unmatched = advice->gaps.unmatched} : &advice->gaps,
                      SHOWN_FUNCTIONS, stderr);
}

static bool check_threshold(struct arena *arena, const struct coverage *coverage, double percent,
                            struct error *error)
{
    struct group total = groups_total(coverage);
    if (100 * (double)total.by_status[STATUS_COVERED] >= percent * (double)group_feasible(&total) &&
        (total.labels > 0 || percent == 0))
        return true;
    if (coverage->inputs.count == 0) {
        error_set(error, EXIT_BELOW_THRESHOLD,
                  "no coverage has been measured\nrun the campaign again with a longer --time");
        return false;
    }
    error_set(error, EXIT_BELOW_THRESHOLD,
              "%s of the feasible labels are covered, which is under %g%%\n--html shows those that are not",
              total.labels > 0 ? group_share(arena, &total) : "none", percent);
    return false;
}

/* A campaign that was stopped early may have bugs and no coverage. */
static bool read_subject(struct arena *arena, const char *path, struct subject_of_report *subject,
                         struct error *error)
{
    bool is_folder = file_is_folder(path);
    const char *folder = is_folder ? path_without_last_slashes(arena, path) : path_folder(arena, path),
               *file = is_folder ? path_join(arena, folder, "coverage.db") : path;
    *subject = (struct subject_of_report){.coverage.program = folder};
    if (string_equals(path_name(file), "coverage.db") && campaign_folder_is_one(arena, folder)) {
        subject->campaign = folder;
        subject->bugs.folder = path_absolute(arena, folder);
        bug_files_read(arena, &subject->bugs);
        bugs_sort(&subject->bugs);
    } else if (is_folder) {
        return FAIL(error,
                    "%s is not the folder of a campaign\ngive a coverage file, or the -o of `finecov fuzz`",
                    path);
    }
    return (is_folder && !file_exists(file)) || store_read(arena, file, &subject->coverage, error);
}

static bool run(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    const char *const *values = invocation->values;
    if (invocation->operands.count != 1 || invocation->rest.count > 0)
        return FAIL_USAGE(error, "give one coverage file, or a campaign's folder\nusage: finecov report %s",
                          command_report.synopsis);
    size_t form_count = 0;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        form_count += values[forms[i]] != NULL;
    if (form_count > 1)
        return FAIL_USAGE(error,
                          "only one form can be printed\nchoose --functions, --blockers, --near-misses, "
                          "--tokens, --list, --json, --lcov or --sarif");
    double percent = 0;
    if (values[OPTION_FAIL_UNDER] && !string_to_percent(values[OPTION_FAIL_UNDER], &percent))
        return FAIL_USAGE(error, "'%s' is not a percentage\ngive --fail-under a number from 0 to 100",
                          values[OPTION_FAIL_UNDER]);
    struct subject_of_report subject;
    if (!read_subject(arena, invocation->operands.items[0], &subject, error))
        return false;
    if (values[OPTION_SARIF] && !subject.campaign)
        return FAIL_USAGE(error,
                          "a coverage file holds no bugs\ngive --sarif the folder of `finecov fuzz` or "
                          "`finecov search`");
    struct advice advice = advice_make(arena, &subject.coverage);
    const struct bugs *bugs = subject.campaign ? &subject.bugs : NULL;
    if (values[OPTION_HTML] && !html_write_with_bugs(&advice, bugs, values[OPTION_HTML], error))
        return false;
    if (values[OPTION_FUNCTIONS] || (form_count == 0 && !values[OPTION_HTML]))
        print_summary(arena, &advice, &subject, values[OPTION_FUNCTIONS] ? SIZE_MAX : SHOWN_FUNCTIONS);
    else
        print_form(arena, values, &advice, bugs);
    fflush(stdout);
    return check_threshold(arena, &subject.coverage, percent, error);
}

const struct command command_report = {
    .name = "report",
    .summary = "show what to do next: bugs, blockers, near misses and coverage",
    .synopsis =
        "FILE.db|FOLDER [--functions | --blockers | --near-misses | --tokens | --list | --json | --lcov | "
        "--sarif] [--html FOLDER] [--fail-under PERCENT]",
    .description =
        "Takes a coverage file, or the folder of a campaign. Prints the bugs, the decisions that keep the\n"
        "inputs out of the most code, the labels that came closest to being true, and how many lines,\n"
        "functions and labels are covered. Shares leave out the infeasible labels.",
    .examples = "  finecov report out\n"
                "  finecov report out --tokens > more.dict\n"
                "  finecov report parser.db --html pages\n"
                "  finecov report tests.db --lcov --fail-under 60 > tests.info",
    .options = OPTION_BIT(FUNCTIONS) | OPTION_BIT(BLOCKERS) | OPTION_BIT(NEAR_MISSES) | OPTION_BIT(TOKENS) |
               OPTION_BIT(LIST) | OPTION_BIT(JSON) | OPTION_BIT(LCOV) | OPTION_BIT(SARIF) | OPTION_BIT(HTML) |
               OPTION_BIT(FAIL_UNDER),
    .run = run,
};
