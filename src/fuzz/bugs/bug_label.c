#include "fuzz/bugs/bug_label.h"

#include "fuzz/bugs/bug_file.h"

/* A check that calls abort has its condition a few lines above. */
enum { MOST_LINES_ABOVE = 5 };

struct finding_labels {
    struct arena *arena;
    bug_list all, bugs;
    string_list inputs;
};

/* 0 for a label that has nothing to do with the bug. Faults come before conditions, and a condition that
 * holds before one that does not. */
static long score_of(bug_list all, const struct bug *bug, const struct label_row *label)
{
    long above = bug->place.line - (long)label->site->line;
    bool is_memory = string_equals(label->criterion, "memory"),
         is_fault = string_equals(label->criterion, "fault");
    if (!string_equals(label->site->function, bug->place.function) || label->always_holds || above < 0 ||
        above > MOST_LINES_ABOVE)
        return 0;
    /* An access may begin on an earlier line, unless that has a bug of its own. */
    LIST_EACH (other, all)
        if (is_memory && above > 0 && (*other)->place.line == (long)label->site->line &&
            (*other)->place.function && string_equals((*other)->place.function, bug->place.function))
            return 0;
    if (is_memory || is_fault)
        return is_memory == fault_is_access(bug->kind) && (is_memory || above == 0) ? 100 : 0;
    return 2 * (MOST_LINES_ABOVE + 1 - above) + string_equals(label->variant, "T");
}

static void choose(void *context, const struct coverage *coverage, const struct runner *runner)
{
    struct finding_labels *finding = context;
    size_t at = 0;
    while (!string_equals(finding->inputs.items[at], coverage->inputs.items[runner->input - 1].path))
        at++;
    struct bug *bug = finding->bugs.items[at];
    bug->label = bug->label_words = "";
    long best = 0;
    LIST_EACH (index, runner->trace.labels) {
        const struct label_row *label = &coverage->labels.items[*index];
        long score = score_of(finding->all, bug, label);
        if (score <= best)
            continue;
        best = score;
        bug->label = arena_string(finding->arena, label->id);
        bug->label_words =
            best == 100 ? string_format(finding->arena, "%s: %s", label->site->expression, label->variant)
                        : arena_string(finding->arena, label->predicate);
    }
}

bool bug_labels_find(struct arena *arena, struct bugs *bugs, struct replay replay, struct error *error)
{
    struct arena *scratch = arena_new();
    struct finding_labels finding = {.arena = arena, .all = bugs->list};
    LIST_EACH (each, bugs->list) {
        struct bug *bug = *each;
        if (!bug->label && bug->place.function && !bug->is_fixed && !bug->is_unchecked &&
            bug->earlier_count == 0) {
            LIST_PUSH(scratch, finding.bugs, bug);
            strings_add(scratch, &finding.inputs, bug_path(scratch, bugs, bug, "input"));
        }
    }
    replay.inputs = finding.inputs;
    replay.observe = choose;
    replay.context = &finding;
    bool is_done = finding.bugs.count == 0 || replay_run(scratch, &replay, &(struct coverage){0}, error);
    LIST_EACH (bug, finding.bugs)
        is_done = is_done && bug_file_write(bugs, *bug, error);
    arena_free(scratch);
    return is_done;
}
