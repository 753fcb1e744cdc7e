/* lcov 2 refuses a tracefile whose lines, branches and functions do not agree. */
#include "coverage/report/lcov.h"

#include "base/file.h"
#include "base/table.h"

#include <inttypes.h>
#include <string.h>

/* lcov takes a function to last until the next one starts, and those of one line for one. After #line, or a
 * function that ends on the line where the next starts, that may give it lines that are not its own. */
static bool seems_entered(const struct file_lines *file, const struct function_lines *function, size_t *line)
{
    const struct function_lines *next = function, *end = file->functions.items + file->functions.count;
    while (next < end && next->line == function->line)
        next++;
    while (*line < file->lines.count && file->lines.items[*line].line < function->line)
        ++*line;
    for (size_t i = *line; i < file->lines.count && (next == end || file->lines.items[i].line < next->line);
         i++)
        if (file->lines.items[i].inputs > 0)
            return true;
    return false;
}

static bool shares_line_with_entered(const struct file_lines *file, const struct function_lines *function)
{
    const struct function_lines *other = function;
    while (other > file->functions.items && other[-1].line == function->line)
        other--;
    for (; other < file->functions.items + file->functions.count && other->line == function->line; other++)
        if (other->inputs > 0)
            return true;
    return false;
}

static void print_functions(const struct file_lines *file, FILE *stream)
{
    size_t count = 0, entered = 0, line = 0;
    LIST_EACH (function, file->functions) {
        if (seems_entered(file, function, &line) != shares_line_with_entered(file, function) ||
            function->line <= 0)
            continue;
        fprintf(stream, "FN:%" PRId64 ",%s\nFNDA:%" PRId64 ",%s\n", function->line, function->name,
                function->inputs, function->name);
        count++;
        entered += function->inputs > 0;
    }
    fprintf(stream, "FNF:%zu\nFNH:%zu\n", count, entered);
}

struct branch_counts {
    size_t all, taken;
};

/* A line that ran must have a branch that was taken. If none of its labels is covered, it gets one more, for
 * the case that none holds. */
static void print_branches(const struct coverage *coverage, struct line_row line,
                           const struct label_row *first, const struct label_row *end,
                           struct branch_counts *counts, FILE *stream)
{
    struct branch_counts before = *counts;
    unsigned block = 0, branch = 0;
    const struct site_row *site = NULL;
    for (const struct label_row *label = first; label < end; label++) {
        enum status status = coverage_status(coverage, label);
        if (status == STATUS_INFEASIBLE)
            continue;
        if (site && label->site != site) {
            block++;
            branch = 0;
        }
        site = label->site;
        fprintf(stream, "BRDA:%" PRId64 ",%u,%u,", line.line, block, branch++);
        if (status == STATUS_UNREACHED)
            fputs("-\n", stream);
        else
            fprintf(stream, "%" PRId64 "\n", label->covering_inputs);
        counts->all++;
        counts->taken += status == STATUS_COVERED;
    }
    if (line.inputs == 0 || counts->all == before.all || counts->taken > before.taken)
        return;
    fprintf(stream, "BRDA:%" PRId64 ",%u,%u,%" PRId64 "\n", line.line, block, branch, line.inputs);
    counts->all++;
    counts->taken++;
}

/* `#line 0` makes a line that lcov does not take. */
static void print_lines(const struct coverage *coverage, const struct file_lines *file, FILE *stream)
{
    struct branch_counts branches = {0};
    size_t lines = 0, reached = 0, end = 0;
    LIST_EACH (line, file->lines) {
        size_t first = end;
        while (end < file->label_count && file->labels[end].site->line == line->line)
            end++;
        if (line->line <= 0)
            continue;
        if (first < end)
            print_branches(coverage, *line, file->labels + first, file->labels + end, &branches, stream);
        fprintf(stream, "DA:%" PRId64 ",%" PRId64 "\n", line->line, line->inputs);
        lines++;
        reached += line->inputs > 0;
    }
    fprintf(stream, "BRF:%zu\nBRH:%zu\nLF:%zu\nLH:%zu\n", branches.all, branches.taken, lines, reached);
}

void lcov_print(const struct advice *advice, FILE *stream)
{
    LIST_EACH (file, advice->lines.files) {
        const struct source_row *source = coverage_source(advice->coverage, (*file)->name);
        /* The format has no way to quote a line end. */
        bool is_spellable = source && !strpbrk(source->path, "\r\n");
        if (!is_spellable || !(source->text || file_is_regular(source->path))) {
            fputs("finecov: warning: ", stderr);
            print_plain((*file)->name, stderr);
            fprintf(stderr, " is left out, since %s\n",
                    is_spellable ? "there is no such file" : "lcov cannot name it");
            continue;
        }
        fprintf(stream, "TN:\nSF:%s\n", source->path);
        print_functions(*file, stream);
        print_lines(advice->coverage, *file, stream);
        fputs("end_of_record\n", stream);
    }
}
