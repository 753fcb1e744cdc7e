#include "experiment/study/chart.h"

#include <math.h>

enum {
    STEPS = 120,
    WIDTH = 360,
    HEIGHT = 170,
    LEFT = 56,
    TOP = 30,
    RIGHT = 44,
    LEGEND = 36,
    LINE = 16,
    TICKS = 4
};

/* Okabe and Ito's colours, which colour-blind readers can tell apart. */
static const char *const colours[] = {"#888888", "#e69f00", "#0072b2", "#009e73",
                                      "#cc79a7", "#d55e00", "#56b4e9"};

struct line {
    const struct cell *cell;
    struct description steps[STEPS + 1];
};

struct chart {
    struct text svg;
    LIST(struct line) lines;
    double bottom, top, tick;
};

static double count_at(const struct result *result, enum metric metric, int64_t time_ms)
{
    int64_t count = 0;
    if (metric == METRIC_BUGS)
        LIST_EACH (bug, result->bugs)
            count += bug->is_listed && bug->time_ms <= time_ms;
    else
        LIST_EACH (point, result->curve)
            count = point->time_ms <= time_ms ? point->count : count;
    return (double)count;
}

static struct line trace(const struct study *study, const struct cell *cell, enum metric metric,
                         struct table *points)
{
    struct line line = {.cell = cell};
    number_sample counts = {ARENA_ARRAY(study->arena, double, cell->results.count), cell->results.count, 0};
    for (int step = 0; step <= STEPS; step++) {
        int64_t time_ms = study->experiment->plan->time_ms * step / STEPS;
        /* A fuzzer takes a moment to stop. */
        for (size_t i = 0; i < counts.count; i++)
            counts.items[i] = count_at(cell->results.items[i], metric, step == STEPS ? INT64_MAX : time_ms);
        struct description at = line.steps[step] = statistics_describe(counts);
        table_start_row(points);
        table_add(points, "%s", cell->target->name);
        table_add(points, "%s", cell->arm->section.name);
        table_add(points, "%s", metric_name(metric));
        const double numbers[] = {(double)time_ms / 1000, at.least, at.median, at.most};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            table_add(points, "%.10g", numbers[i]);
    }
    return line;
}

/* Ticks are 1, 2 or 5 times a power of ten apart. */
static void choose_scale(struct chart *chart)
{
    double least = INFINITY, most = 0;
    LIST_EACH (line, chart->lines) {
        least = fmin(least, line->steps[0].least);
        most = fmax(most, line->steps[STEPS].most);
    }
    chart->tick = 1;
    for (int i = 0; chart->tick * TICKS < most - least; i++)
        chart->tick *= i % 3 == 1 ? 2.5 : 2;
    chart->bottom = floor(least / chart->tick) * chart->tick;
    chart->top = fmax(ceil(most / chart->tick) * chart->tick, chart->bottom + chart->tick);
}

static double height_of(const struct chart *chart, double count)
{
    return HEIGHT * (chart->top - count) / (chart->top - chart->bottom);
}

static void draw_axes(struct chart *chart, int64_t time_ms)
{
    for (int i = 0; chart->bottom + i * chart->tick <= chart->top; i++) {
        double count = chart->bottom + i * chart->tick, y = height_of(chart, count);
        text_add_format(&chart->svg,
                        "<path d=\"M0 %.1fH%d\" stroke=\"#888\" opacity=\".25\"/>"
                        "<text x=\"-6\" y=\"%.1f\" text-anchor=\"end\">%.0f</text>\n",
                        y, WIDTH, y + 4, count);
    }
    for (int i = 0; i <= TICKS; i++)
        text_add_format(&chart->svg, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
                        WIDTH * i / TICKS, HEIGHT + LINE,
                        i == 0 ? "0" : table_duration(chart->svg.arena, time_ms * i / TICKS));
}

static void draw_line(struct chart *chart, const struct line *line, size_t arm_index)
{
    const char *colour = colours[arm_index % COUNT_OF(colours)];
    int legend = HEIGHT + LEGEND + LINE * (int)(line - chart->lines.items);
    text_add_format(&chart->svg, "<path fill=\"%s\" opacity=\".15\" d=\"M0 %.1f", colour,
                    height_of(chart, line->steps[0].most));
    for (int step = 1; step <= STEPS; step++)
        text_add_format(&chart->svg, "H%dV%.1f", WIDTH * step / STEPS,
                        height_of(chart, line->steps[step].most));
    for (int step = STEPS; step >= 0; step--)
        text_add_format(&chart->svg, "V%.1fH%d", height_of(chart, line->steps[step].least),
                        WIDTH * step / STEPS);
    text_add_format(&chart->svg,
                    "Z\"/>\n<path fill=\"none\" stroke=\"%s\" stroke-width=\"2\" stroke-dasharray=\"6 %zu\" "
                    "d=\"M0 %dh20M0 %.1f",
                    colour, 3 * (arm_index / COUNT_OF(colours)), legend - 4,
                    height_of(chart, line->steps[0].median));
    for (int step = 1; step <= STEPS; step++)
        text_add_format(&chart->svg, "H%dV%.1f", WIDTH * step / STEPS,
                        height_of(chart, line->steps[step].median));
    text_add_format(&chart->svg, "\"/><text x=\"26\" y=\"%d\">%s (%zu)</text>\n", legend,
                    line->cell->arm->section.name, line->cell->results.count);
}

/* The names of targets and arms have no character that needs an escape. */
const char *chart_draw(const struct study *study, const struct section *target, enum metric metric,
                       struct table *points)
{
    const struct plan *plan = study->experiment->plan;
    struct chart chart = {.svg.arena = study->arena};
    cell_list cells = study_cells(study, target);
    LIST_EACH (cell, cells)
        if (cell->results.count > 0)
            LIST_PUSH(study->arena, chart.lines, trace(study, cell, metric, points));
    if (chart.lines.count == 0)
        return NULL;
    choose_scale(&chart);
    text_add_format(
        &chart.svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"%d %d %d %zu\" width=\"%d\" role=\"img\" "
        "aria-label=\"%s of %s over time\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#777\">\n"
        "<text y=\"-12\" font-weight=\"bold\">%s: %s</text>\n",
        -LEFT, -TOP, LEFT + WIDTH + RIGHT, TOP + HEIGHT + LEGEND + LINE * chart.lines.count,
        LEFT + WIDTH + RIGHT, metric_name(metric), target->name, target->name, metric_name(metric));
    draw_axes(&chart, plan->time_ms);
    LIST_EACH (line, chart.lines)
        draw_line(&chart, line, (size_t)(line->cell->arm - plan->arms.items));
    text_add(&chart.svg, "</svg>\n");
    return text_string(&chart.svg);
}
