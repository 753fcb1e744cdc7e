/* finecov report. */
#include "cli/command.h"
#include "coverage/store.h"
#include "report/listing.h"
#include "report/summary.h"

static bool run(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    if (invocation->operands.count != 1 || invocation->rest.count > 0)
        return FAIL_USAGE(error, "give one coverage file\nusage: finecov report %s", command_report.synopsis);
    struct coverage coverage;
    if (!store_read(arena, invocation->operands.items[0], &coverage, error))
        return false;
    if (invocation->values[OPTION_JSON]) {
        struct text members = {.arena = arena};
        text_add_format(&members, "\"inputs\": %zu, \"criteria\": ", coverage.inputs.count);
        summary_add_json(&members, &coverage);
        listing_print_json(&coverage, text_string(&members), stdout);
    } else if (invocation->values[OPTION_LIST]) {
        listing_print_text(&coverage, stdout);
    } else {
        summary_print_inputs(&coverage, stdout);
        putchar('\n');
        summary_print_criteria(arena, &coverage, stdout);
        putchar('\n');
        summary_print_files(arena, &coverage, stdout);
    }
    return true;
}

const struct command command_report = {
    .name = "report",
    .summary = "show what a coverage file holds",
    .synopsis = "FILE.db [--list | --json]",
    .description =
        "Prints how many labels are covered, uncovered (reached but never true) and unreached, by criterion\n"
        "and by file.",
    .examples = "  finecov report out/coverage.db\n"
                "  finecov report --list out/coverage.db | grep uncovered",
    .options = OPTION_BIT(LIST) | OPTION_BIT(JSON),
    .run = run,
};
