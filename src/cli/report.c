/* finecov report. */
#include "cli/command.h"
#include "coverage/store.h"
#include "report/groups.h"
#include "report/html.h"
#include "report/lcov.h"
#include "report/listing.h"
#include "report/summary.h"

enum { SHOWN_FUNCTIONS = 20 };

static void print_summary(struct arena *arena, const struct coverage *coverage, bool has_all_functions)
{
    summary_print_inputs(coverage, stdout);
    putchar('\n');
    summary_print_criteria(arena, coverage, stdout);
    putchar('\n');
    summary_print_files(arena, coverage, stdout);
    putchar('\n');
    summary_print_functions(arena, coverage, has_all_functions ? SIZE_MAX : SHOWN_FUNCTIONS, stdout);
}

static void print(struct arena *arena, const char *const *values, const struct coverage *coverage)
{
    if (values[OPTION_JSON]) {
        struct text members = {.arena = arena};
        text_add_format(&members, "\"inputs\": %zu, \"criteria\": ", coverage->inputs.count);
        summary_add_json(&members, coverage);
        listing_print_json(coverage, text_string(&members), stdout);
    } else if (values[OPTION_LCOV]) {
        lcov_print(arena, coverage, stdout);
    } else if (values[OPTION_LIST]) {
        listing_print_text(coverage, stdout);
    } else if (values[OPTION_HTML] && !values[OPTION_FUNCTIONS]) {
        printf("%s/index.html\n", values[OPTION_HTML]);
    } else {
        print_summary(arena, coverage, values[OPTION_FUNCTIONS]);
    }
}

static bool check_threshold(struct arena *arena, const struct coverage *coverage, double percent,
                            struct error *error)
{
    struct group total = groups_total(coverage);
    if (100 * (double)total.by_status[STATUS_COVERED] >= percent * (double)group_feasible(&total))
        return true;
    error_set(error, EXIT_BELOW_THRESHOLD,
              "%s of the feasible labels are covered, which is under %g%%\n--html shows those that are not",
              group_share(arena, &total), percent);
    return false;
}

static bool run(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    const char *const *values = invocation->values;
    if (invocation->operands.count != 1 || invocation->rest.count > 0)
        return FAIL_USAGE(error, "give one coverage file\nusage: finecov report %s", command_report.synopsis);
    if (!!values[OPTION_JSON] + !!values[OPTION_LCOV] + !!values[OPTION_LIST] + !!values[OPTION_FUNCTIONS] >
        1)
        return FAIL_USAGE(error,
                          "only one form can be printed\nchoose --functions, --list, --json or --lcov");
    double percent = 0;
    if (values[OPTION_FAIL_UNDER] && !string_to_percent(values[OPTION_FAIL_UNDER], &percent))
        return FAIL_USAGE(error, "'%s' is not a percentage\ngive --fail-under a number from 0 to 100",
                          values[OPTION_FAIL_UNDER]);
    struct coverage coverage;
    if (!store_read(arena, invocation->operands.items[0], &coverage, error) ||
        (values[OPTION_HTML] && !html_write(&coverage, NULL, values[OPTION_HTML], error)))
        return false;
    print(arena, values, &coverage);
    fflush(stdout);
    return check_threshold(arena, &coverage, percent, error);
}

const struct command command_report = {
    .name = "report",
    .summary = "show what a coverage file holds",
    .synopsis = "FILE.db [--functions | --list | --json | --lcov] [--html FOLDER] [--fail-under PERCENT]",
    .description =
        "Prints how many labels are covered, uncovered (reached but never true), unreached and infeasible,\n"
        "by criterion, file and function. Shares leave out the infeasible.",
    .examples = "  finecov report out/coverage.db --html pages\n"
                "  finecov report out/coverage.db --list | grep uncovered\n"
                "  finecov report tests.db --lcov --fail-under 60 > tests.info",
    .options = OPTION_BIT(FUNCTIONS) | OPTION_BIT(LIST) | OPTION_BIT(JSON) | OPTION_BIT(LCOV) |
               OPTION_BIT(HTML) | OPTION_BIT(FAIL_UNDER),
    .run = run,
};
