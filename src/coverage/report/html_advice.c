/* Blockers and near misses, on the first page. Its script shows ten of each at first. */
#include "coverage/report/advice_words.h"
#include "coverage/report/page.h"
#include "label/criteria.h"

enum { MOST_BLOCKERS = 100, MOST_UNREACHABLES = 200, MOST_MISSES_OF_CRITERION = 50 };

static void add_blocker(struct report *report, const struct blocker *blocker)
{
    const struct graph_decision *decision = blocker->choices.items[0].decision;
    page_add(report, "<li><p><b>%s</b> behind ",
             words_for_size(report->arena, blocker->lines, blocker->functions.count));
    page_add_link(report, decision->place, NULL);
    page_add(report, " in ");
    page_add_code(report, decision->function->row->name);
    if (blocker->cure.kind != CURE_NONE)
        page_add(report, " <span class=\"tag\">%s</span>", cure_name(blocker->cure.kind));
    page_add(report, "\n<dl>");
    const char *quote = source_lines_quote(&report->sources, decision->place);
    if (quote[0]) {
        page_add(report, "<dt>code<dd>");
        page_add_code(report, quote);
    }
    fact_list facts = words_for_blocker(report->arena, blocker);
    LIST_EACH (fact, facts) {
        page_add(report, "<dt>%s<dd class=\"%s\">", fact->name, fact->name);
        (fact->is_code                       ? page_add_code
         : string_equals(fact->name, "cure") ? page_add_sentence
                                             : page_add_text)(report, fact->words);
    }
    page_add(report, "</dl>\n");
}

static void add_functions(struct report *report, const char *id, const char *summary, unreachable_list list)
{
    if (list.count == 0)
        return;
    page_add(report,
             "<details id=\"%s\"><summary>%s</summary>\n"
             "<table><thead><tr><th>Function<th class=\"number\">Lines<th>Why<tbody>\n",
             id, summary);
    for (size_t i = 0; i < list.count && i < MOST_UNREACHABLES; i++) {
        const struct unreachable *entry = &list.items[i];
        page_add(report, "<tr><td>");
        page_add_link(report, (struct graph_line){entry->function->file, entry->function->line},
                      entry->function->name);
        page_add(report, "<td class=\"number\">%zu<td>", entry->lines);
        page_add_text(report, words_for_unreachable(report->arena, entry));
    }
    page_add(report, "</table>%s</details>\n",
             list.count > MOST_UNREACHABLES ? "<p><code>finecov report --blockers</code> prints all." : "");
}

void html_add_blockers(struct report *report, bool has_dictionary)
{
    const struct blockers *blockers = &report->advice->blockers;
    page_add(report, "<h2 id=\"blockers\">Blockers</h2>\n<p class=\"faint\">%s\n",
             blockers->list.count > 0
                 ? "These decisions only ever go one way. Those that keep the inputs out of the "
                   "most code come first."
             : report->advice->gaps.lacks_outline ? "These need a new measurement."
                                                  : "No decision keeps the inputs out of any code.");
    if (has_dictionary)
        page_add(report,
                 "The tokens that they suggest are in <a href=\"blockers.dict\" download>blockers.dict</a>, "
                 "for <code>-x</code>.\n");
    page_add(report, "<ol class=\"blockers\" data-more=\"more-blockers\">\n");
    for (size_t i = 0; i < blockers->list.count && i < MOST_BLOCKERS; i++)
        add_blocker(report, blockers->list.items[i]);
    page_add(report, "</ol>\n<p><button id=\"more-blockers\" hidden>Show more</button>\n");
    add_functions(report, "indirect",
                  "Functions that never ran, and that another input may reach, as through a pointer",
                  blockers->indirect);
    add_functions(report, "unreachable",
                  string_format(report->arena, "The harness cannot reach another %s",
                                words_for_size(report->arena, blockers->unreachable_lines,
                                               blockers->unreachable_functions)),
                  blockers->unreachables);
}

static void add_miss(struct report *report, const struct label_row *label)
{
    const struct site_row *site = label->site;
    const struct coverage *coverage = report->coverage;
    page_add(report, "<tr data-criterion=\"");
    page_add_text(report, label->criterion);
    page_add(report, "\"><td class=\"number\">%s<td>",
             label->closest
                 ? words_for_distance(report->arena, label)
                 : string_format(report->arena, "%lld",
                                 (long long)(coverage->build ? site->reaching_inputs : site->runs)));
    page_add_predicate(report, label);
    page_add(report, "<td>");
    (label->closest ? page_add_text : page_add_code)(
        report, label->closest ? values_at_closest(report->arena, label->closest) : site->expression);
    page_add(report, "<td>");
    page_add_link(report, (struct graph_line){site->file, site->line}, NULL);
    page_add(report, "<td class=\"faint\">");
    if (label->closest && coverage->build)
        page_add_input(report, coverage_closest_path(coverage, label->closest));
    else
        page_add_text(report, label->criterion);
    page_add(report, "\n");
}

void html_add_misses(struct report *report)
{
    label_list misses = report->advice->misses;
    page_add(report, "<h2 id=\"near-misses\">Near misses</h2>\n");
    if (misses.count == 0) {
        page_add(report, "<p class=\"faint\">Every label that is reached is covered.\n");
        return;
    }
    bool has_distances = misses.items[0]->closest != NULL, is_corpus = report->coverage->build != 0;
    size_t counts[CRITERION_COUNT + 1] = {0}, shown[CRITERION_COUNT + 1] = {0};
    LIST_EACH (miss, misses)
        counts[criterion_named((*miss)->criterion)]++;
    page_add(report,
             "<p class=\"faint\">These labels are reached and never true. %s\n"
             "<p id=\"miss-filters\" hidden><button value=\"\" aria-pressed=\"true\">all</button>",
             has_distances ? "Those that came closest are first, and exact fits last."
                           : "No distances are known, so those that are reached most come first.");
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        if (counts[criterion] > 0)
            page_add(report, " <button value=\"%s\">%s</button>", criterion_name(criterion),
                     criterion_name(criterion));
    page_add(report,
             "\n<table id=\"misses\"><thead><tr><th class=\"number\">%s<th>Never true<th>%s<th>Line<th>%s"
             "<tbody data-more=\"more-misses\" data-filters=\"miss-filters\">\n",
             has_distances ? "Distance"
             : is_corpus   ? "Inputs"
                           : "Runs",
             has_distances ? "At the closest" : "At", has_distances && is_corpus ? "Input" : "Criterion");
    LIST_EACH (miss, misses)
        if (shown[criterion_named((*miss)->criterion)]++ < MOST_MISSES_OF_CRITERION)
            add_miss(report, *miss);
    page_add(report, "</table>\n<p><button id=\"more-misses\" hidden>Show more</button>\n");
}
