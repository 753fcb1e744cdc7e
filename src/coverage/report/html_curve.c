/* Labels covered over time, as an SVG. */
#include "base/table.h"
#include "coverage/report/page.h"

enum { WIDTH = 400, HEIGHT = 150, LEFT = 56, TOP = 10, BELOW = 24, RIGHT = 8 };

void html_add_curve(struct report *report)
{
    const struct coverage *coverage = report->coverage;
    int64_t end_ms = 0;
    LIST_EACH (input, coverage->inputs)
        if (input->found_ms != FOUND_UNKNOWN && input->found_ms > end_ms)
            end_ms = input->found_ms;
    /* For each step to the right, the labels that are first covered in it. One without a time counts last. */
    size_t gains[WIDTH + 1] = {0}, total = 0;
    LIST_EACH (label, coverage->labels) {
        const struct input_row *first = coverage_first_input(coverage, label);
        if (!first || end_ms == 0)
            continue;
        gains[first->found_ms >= end_ms ? WIDTH
                                        : (size_t)((double)first->found_ms / (double)end_ms * WIDTH)]++;
        total++;
    }
    if (total == 0)
        return;
    const char *end = table_duration(report->arena, end_ms);
    page_add(report,
             "<section><h3>Labels covered over time</h3>\n<svg viewBox=\"%d %d %d %d\" role=\"img\" "
             "aria-label=\"%zu labels after %s\"><path class=\"axes\" d=\"M0 0V%dH%d\"/><path "
             "class=\"curve\" d=\"M0 %d",
             -LEFT, -TOP, LEFT + WIDTH + RIGHT, TOP + HEIGHT + BELOW, total, end, HEIGHT, WIDTH, HEIGHT);
    size_t covered = 0;
    for (int step = 0; step <= WIDTH; step++) {
        covered += gains[step];
        if (gains[step] > 0)
            page_add(report, "H%dV%.1f", step, HEIGHT * (1 - (double)covered / (double)total));
    }
    page_add(report,
             "H%d\"/><g text-anchor=\"end\"><text x=\"-6\" y=\"4\">%zu</text><text x=\"-6\" y=\"%d\">0</text>"
             "<text x=\"%d\" y=\"%d\">%s</text></g><text y=\"%d\">start</text></svg></section>\n",
             WIDTH, total, HEIGHT, WIDTH, HEIGHT + BELOW - 6, end, HEIGHT + BELOW - 6);
}
