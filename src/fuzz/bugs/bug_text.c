#include "fuzz/bugs/bug_text.h"

#include "base/table.h"
#include "base/words.h"

enum { MOST_LESSER_BUGS = 10 };

const char *bug_text_details(struct arena *arena, const struct bug *bug)
{
    struct text line = {.arena = arena};
    text_add_format(&line, "%s severity; input of %zu byte%s", severity_name(bug->severity), bug->size,
                    bug->size == 1 ? "" : "s");
    if (bug->earlier_count > 0)
        text_add_format(&line, ", after %zu earlier input%s", bug->earlier_count,
                        bug->earlier_count == 1 ? "" : "s");
    if (bug->stacks.count > 1)
        text_add_format(&line, "; %zu stacks", bug->stacks.count);
    if (bug->class == BUG_SILENT)
        text_add(&line, "; silent without a sanitizer");
    if (bug->label && bug->label[0])
        text_add_format(&line, "; label %s (%s)", bug->label, bug->label_words ? bug->label_words : "");
    return text_string(&line);
}

const char *bug_text_unchecked(struct arena *arena, const struct bug *bug)
{
    const char *needs = bug->needs;
    const char *build = string_equals(needs, "libfuzzer") ? "--fuzzer libfuzzer"
                        : string_equals(needs, "labels")  ? "a build with labels"
                        : string_equals(needs, "search")  ? "a search build"
                        : string_equals(needs, "plain")   ? "the fuzzer's build"
                        : string_equals(needs, "address") ? "AddressSanitizer"
                                                          : string_format(arena, "--sanitize %s", needs);
    if (!bug->settings)
        return string_format(arena,
                             "not seen in this run, and not known to be fixed: it was found with %s, under "
                             "flags that are not on record. If it is fixed, remove its folder",
                             build);
    bool has_settings = bug->settings[0];
    return string_format(arena, "not seen in this run, and not known to be fixed: it was found with %s%s%s",
                         build, has_settings ? " and " : "", has_settings ? bug->settings : "");
}

static void print_line(const char *indentation, const char *words)
{
    fputs(indentation, stdout);
    print_plain(words, stdout);
    putchar('\n');
}

void bug_text_print(struct arena *arena, const struct bugs *bugs, const char *folder)
{
    static const char *const headings[BUG_SECTION_COUNT] = {
        "bugs, the worst first", "crashes that need the labelled build, and may be finecov's doing",
        "unconfirmed accesses, which AddressSanitizer would let pass", "arithmetic faults", "fixed"};
    size_t count = 0;
    LIST_EACH (each, bugs->list) {
        const struct bug *bug = *each;
        enum bug_section section = bug_section(bug);
        count = each == bugs->list.items || section != bug_section(each[-1]) ? 1 : count + 1;
        if (count == 1)
            printf("\n%s:\n", headings[section]);
        if (!bug_fails_job(bug) && count > MOST_LESSER_BUGS) {
            fputs(count == MOST_LESSER_BUGS + 1 ? "  summary.json has more\n" : "", stdout);
            continue;
        }
        print_line("  ", bug_headline(arena, bug));
        if (!bug->is_fixed)
            print_line("    ", bug_text_details(arena, bug));
        if (bug->is_unchecked)
            print_line("    ", bug_text_unchecked(arena, bug));
        printf("    %s\n",
               words_quote(arena, string_format(arena, "%s/%s/reproduce", folder, bug_folder(arena, bug)),
                           QUOTING_SHELL));
    }
}
