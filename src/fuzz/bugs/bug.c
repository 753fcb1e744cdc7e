#include "fuzz/bugs/bug.h"

#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

const char *bug_class_name(enum bug_class class)
{
    static const char *const names[BUG_CLASS_COUNT] = {"crash", "silent", "labelled", "unconfirmed",
                                                       "arithmetic"};
    return names[class];
}

const char *bug_folder(struct arena *arena, const struct bug *bug)
{
    return path_join(arena, bug->class == BUG_ARITHMETIC ? "arithmetic" : "bugs", bug->id);
}

const char *bug_path(struct arena *arena, const struct bugs *bugs, const struct bug *bug, const char *name)
{
    return string_format(arena, "%s/%s/%s", bugs->folder, bug_folder(arena, bug), name);
}

const char *bug_headline(struct arena *arena, const struct bug *bug)
{
    struct text line = {.arena = arena};
    text_add(&line, bug->kind);
    if (bug->place.function && bug->place.file)
        text_add_format(&line, " in %s %s:%ld", bug->place.function, bug->place.file, bug->place.line);
    else if (bug->frames.count > 0)
        text_add_format(&line, " in %s", bug->frames.items[0]);
    if (bug->access)
        text_add_format(&line, ", %s", bug->access);
    if (bug->access_size > 0)
        text_add_format(&line, " of %zu byte%s", bug->access_size, bug->access_size == 1 ? "" : "s");
    return text_string(&line);
}

enum bug_section bug_section(const struct bug *bug)
{
    static const enum bug_section sections[BUG_CLASS_COUNT] = {BUGS_OPEN, BUGS_OPEN, BUGS_LABELLED,
                                                               BUGS_UNCONFIRMED, BUGS_ARITHMETIC};
    return bug->is_fixed ? BUGS_FIXED : sections[bug->class];
}

bool bug_fails_job(const struct bug *bug)
{
    return bug_section(bug) <= BUGS_LABELLED;
}

size_t bugs_count_failing(const struct bugs *bugs)
{
    size_t count = 0;
    LIST_EACH (bug, bugs->list)
        count += bug_fails_job(*bug);
    return count;
}

static int rank_of(const struct bug *bug)
{
    return ((int)bug_section(bug) * SEVERITY_COUNT + (int)bug->severity) * BUG_CLASS_COUNT + (int)bug->class;
}

static int compare_bugs(const void *left, const void *right)
{
    const struct bug *one = *(const struct bug *const *)left, *other = *(const struct bug *const *)right;
    return rank_of(one) != rank_of(other) ? rank_of(one) - rank_of(other) : strcmp(one->id, other->id);
}

void bugs_sort(struct bugs *bugs)
{
    if (bugs->list.count > 0)
        qsort((void *)bugs->list.items, bugs->list.count, sizeof(struct bug *), compare_bugs);
}
