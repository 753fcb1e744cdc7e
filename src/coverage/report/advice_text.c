#include "coverage/report/advice_text.h"

#include "base/table.h"
#include "coverage/advice/source_lines.h"
#include "coverage/report/advice_words.h"

#include <inttypes.h>

static void print_line(FILE *stream, const char *words)
{
    print_plain(words, stream);
    fputc('\n', stream);
}

static void print_rest(FILE *stream, size_t count, size_t most, const char *option)
{
    if (count > most)
        fprintf(stream, "  and %zu more, which `finecov report %s` prints\n", count - most, option);
}

void advice_print_blockers(struct arena *arena, const struct advice *advice, size_t most)
{
    struct source_lines sources = {advice->coverage, {.arena = arena}};
    if (advice->blockers.list.count > 0)
        puts("\nblockers, which keep the inputs out of the most code first:");
    for (size_t i = 0; i < advice->blockers.list.count && i < most; i++) {
        const struct blocker *blocker = advice->blockers.list.items[i];
        const struct graph_decision *decision = blocker->choices.items[0].decision;
        print_line(stdout, string_format(arena, "  %s:%" PRId64 ": in %s, guards %s", decision->place.file,
                                         decision->place.line, decision->function->row->name,
                                         words_for_size(arena, blocker->lines, blocker->functions.count)));
        const char *quote = source_lines_quote(&sources, decision->place);
        if (quote[0])
            print_line(stdout, string_format(arena, "    code:  %s", quote));
        fact_list facts = words_for_blocker(arena, blocker);
        LIST_EACH (fact, facts)
            print_line(stdout, string_format(arena, "    %-6s %s", string_format(arena, "%s:", fact->name),
                                             fact->words));
    }
    print_rest(stdout, advice->blockers.list.count, most, "--blockers");
}

static void print_functions(struct arena *arena, unreachable_list list, size_t most)
{
    for (size_t i = 0; i < list.count && i < most; i++) {
        const struct unreachable *entry = &list.items[i];
        print_line(stdout, string_format(arena, "  %s:%" PRId64 ": %s, %s: %s", entry->function->file,
                                         entry->function->line, entry->function->name,
                                         words_for_size(arena, entry->lines, 0),
                                         words_for_unreachable(arena, entry)));
    }
    print_rest(stdout, list.count, most, "--blockers");
}

void advice_print_unreachables(struct arena *arena, const struct advice *advice, size_t most)
{
    const struct blockers *blockers = &advice->blockers;
    if (blockers->indirect.count > 0)
        puts("\nfunctions that never ran, and that another input may reach, as through a pointer:");
    print_functions(arena, blockers->indirect, most);
    if (blockers->unreachables.count > 0)
        printf("\nfunctions that the harness cannot reach, with %s in all:\n",
               words_for_size(arena, blockers->unreachable_lines, 0));
    print_functions(arena, blockers->unreachables, most);
}

void advice_print_misses(struct arena *arena, const struct advice *advice, size_t most)
{
    if (advice->misses.count > 0)
        puts(advice->misses.items[0]->closest ? "\nnear misses:" : "\nreached most, and never true:");
    for (size_t i = 0; i < advice->misses.count && i < most; i++) {
        const struct label_row *label = advice->misses.items[i];
        print_line(stdout, string_format(arena, "  %s:%" PRId64 ": in %s, never true: %s", label->site->file,
                                         label->site->line, label->site->function, label->predicate));
        if (!label->closest)
            continue;
        print_line(stdout, string_format(arena, "    %s: %s", words_for_distance(arena, label),
                                         values_at_closest(arena, label->closest)));
        if (advice->coverage->build)
            print_line(stdout, string_format(arena, "    %s",
                                             coverage_closest_path(advice->coverage, label->closest)));
    }
    print_rest(stdout, advice->misses.count, most, "--near-misses");
}

void advice_print_lines(struct arena *arena, const struct advice *advice)
{
    const struct tally_of_lines *tally = &advice->lines.tally;
    printf("\nreached: %zu of %zu lines%s (%s), and %zu of %zu functions (%s)\n", tally->reached_lines,
           tally->lines, advice->gaps.lacks_outline ? " with labels" : "",
           table_share(arena, tally->reached_lines, tally->lines), tally->entered_functions, tally->functions,
           table_share(arena, tally->entered_functions, tally->functions));
}

void advice_print_gaps(struct arena *arena, const struct gaps *gaps, size_t most, FILE *stream)
{
    if (gaps->unlabelled.count > 0)
        fprintf(stream, "\nwithout labels, and so in no share of labels: %s\n", words_for_gaps(arena, gaps));
    for (size_t i = 0; i < gaps->unlabelled.count && i < most; i++)
        print_line(stream, string_format(arena, "  %s", gap_words(arena, &gaps->unlabelled.items[i])));
    print_rest(stream, gaps->unlabelled.count, most, "--functions");
    if (gaps->skipped.count > 0 && stream == stdout)
        puts("\nplaces that were skipped in functions that have labels:");
    for (size_t i = 0; i < gaps->skipped.count && stream == stdout; i++)
        printf("  %zu: %s\n", gaps->skipped.items[i].count, gaps->skipped.items[i].meaning);
    fflush(stdout);
    LIST_EACH (pattern, gaps->unmatched)
        print_line(stderr,
                   string_format(arena, "finecov: warning: %s", gaps_words_for_unmatched(arena, *pattern)));
}

void advice_print_unmeasured(const struct gaps *gaps)
{
    LIST_EACH (sentence, gaps->unmeasured)
        printf("\n%s\n", *sentence);
}

/* A campaign has warned of its allow list as it built the program. */
void advice_print_brief(struct arena *arena, const struct advice *advice)
{
    enum { MOST = 3 };
    advice_print_blockers(arena, advice, MOST);
    if (advice->misses.count > 0 && advice->misses.items[0]->closest)
        advice_print_misses(arena, advice, MOST);
    advice_print_gaps(arena, &(struct gaps){.unlabelled = advice->gaps.unlabelled}, MOST, stdout);
}
