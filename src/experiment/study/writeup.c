#include "experiment/study/writeup.h"

#include "base/path.h"
#include "base/table.h"
#include "experiment/study/bug_times.h"
#include "experiment/study/chart.h"
#include "experiment/study/tables.h"
#include "experiment/study/warnings.h"

static void add_table(struct document *document, const char *name, struct table table)
{
    if (table.rows.count > 1)
        document_add_table(document, &table);
    document_attach_table(document, name, &table);
}

static void add_charts(const struct study *study, struct document *document)
{
    struct table points = {.arena = study->arena};
    table_add_headings(&points, "target,arm,of,seconds,minimum,median,maximum");
    document_add_heading(document, "Labels and bugs over time");
    document_add_paragraph(
        document, "Each line is the median of an arm's trials, whose number is in brackets. Its band "
                  "runs from the minimum to the maximum.");
    LIST_EACH (target, study->experiment->plan->targets) {
        for (enum metric metric = METRIC_LABELS; metric <= METRIC_BUGS; metric++) {
            const char *svg = chart_draw(study, target, metric, &points);
            if (svg)
                document_add_chart(
                    document,
                    string_format(study->arena, "%s-%s-over-time", target->name, metric_name(metric)), svg);
        }
    }
    document_attach_table(document, "over-time", &points);
}

static void add_medians(const struct study *study, struct document *document)
{
    static const char *const headings[METRIC_COUNT] = {"Median labels", "Median bugs", "Median edges",
                                                       "Median executions a second",
                                                       "Median inputs in the corpus"};
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        document_add_heading(document, headings[metric]);
        if (metric == 0)
            document_add_paragraph(
                document, "The true median lies in the interval with the confidence given; 0.95 takes six "
                          "trials. The ratio is of the medians. Only primary comparisons are corrected, so "
                          "one exploratory "
                          "difference in twenty comparisons is to be expected by chance.");
        add_table(document, string_format(study->arena, "median-%s", metric_name(metric)),
                  tables_medians(study, metric));
    }
}

static void add_body(const struct study *study, struct document *document)
{
    document_add_heading(document, "Primary comparisons");
    document_add_paragraph(
        document,
        "p is from the two-sided Mann-Whitney U test, and Holm's correction is over this table, at a "
        "level of %.2f. A12 is how often a trial of the arm exceeds one of its baseline. "
        "\"No difference shown\" does not mean that there is none.",
        SIGNIFICANCE);
    add_table(document, "primary", tables_primary(study));
    document_add_heading(document, "Labels by criterion");
    add_table(document, "criteria", tables_criteria(study));
    document_add_heading(document, "Bugs");
    add_table(document, "bugs", tables_range(study, METRIC_BUGS));
    document_add_heading(document, "Labels covered");
    add_table(document, "labels", tables_range(study, METRIC_LABELS));
    document_add_paragraph(document, "The mean for each criterion:");
    add_table(document, "covered-criteria", tables_covered_criteria(study));
    add_charts(study, document);
    add_medians(study, document);
    bug_times_add(study, document);
    document_add_heading(document, "Trials");
    add_table(document, "trials", tables_trials(study));
    document_add_heading(document, "Plan");
    document_add_listing(document, study->experiment->plan->text);
}

static void print_warnings(string_list warnings)
{
    LIST_EACH (warning, warnings) {
        fputs("warning: ", stdout);
        print_plain(*warning, stdout);
        putchar('\n');
    }
}

static void print_gist(const struct study *study, string_list warnings)
{
    struct table medians = tables_gist(study), primary = tables_primary(study);
    table_print(&medians, stdout);
    if (primary.rows.count > 1) {
        putchar('\n');
        table_print(&primary, stdout);
    }
    putchar('\n');
    print_warnings(warnings);
    printf("report: %s, with report.md and CSV files beside it\n",
           path_join(study->arena, study->experiment->name, "report/index.html"));
}

bool writeup_report(const struct study *study, struct error *error)
{
    const struct plan *plan = study->experiment->plan;
    struct document document =
        document_start(study->arena, string_format(study->arena, "Experiment %s", path_name(plan->path)));
    document_add_paragraph(
        &document,
        "%zu trials of %s on %zu core%s each, with seed %u. Labels, edges and bugs are counted by "
        "replaying each trial's corpus and crashes on builds that are the same for all arms.",
        study->trial_count, table_duration(study->arena, plan->time_ms), plan->cores,
        plan->cores == 1 ? "" : "s", (unsigned)study->experiment->seed);
    string_list warnings = warnings_list(study);
    LIST_EACH (warning, warnings)
        document_add_warning(&document, "%s", *warning);
    add_body(study, &document);
    if (!document_write(&document, experiment_path(study->experiment, "report"), error))
        return false;
    print_gist(study, warnings);
    return true;
}

void writeup_status(const struct study *study)
{
    const struct plan *plan = study->experiment->plan;
    struct table progress = tables_progress(study);
    table_print(&progress, stdout);
    putchar('\n');
    print_warnings(warnings_of_failures(study));
    size_t left = study->trial_count - study->counts[TASK_DONE];
    printf("%zu of %zu trials are done", study->counts[TASK_DONE], study->trial_count);
    if (left > 0)
        printf("; the others take %s of CPU time",
               table_duration(study->arena, plan->time_ms * (int64_t)(left * plan->cores)));
    putchar('\n');
}
