#include "crashes/bug.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "report/table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool bug_write(struct arena *arena, const struct bug *bug, const char *folder, const struct text *input,
               struct error *error)
{
    const char *script = path_join(arena, folder, "reproduce"),
               *lines = string_format(arena, "#!/bin/sh\n%s\n", bug->command);
    bool is_written =
        folder_create(folder, error) &&
        file_write(path_join(arena, folder, "input"), text_string(input), input->length, error) &&
        file_write(path_join(arena, folder, "report.txt"), bug->report, strlen(bug->report), error) &&
        file_write(script, lines, strlen(lines), error);
    chmod(script, 0755);
    return is_written;
}

static int compare_bugs(const void *left, const void *right)
{
    const struct bug *one = *(const struct bug *const *)left, *other = *(const struct bug *const *)right;
    return one->class != other->class ? (int)one->class - (int)other->class : strcmp(one->id, other->id);
}

void bugs_sort(struct bugs *bugs)
{
    if (bugs->list.count > 0)
        qsort((void *)bugs->list.items, bugs->list.count, sizeof(struct bug *), compare_bugs);
}

void bugs_add_json(struct text *json, const struct bugs *bugs)
{
    static const char *const classes[BUG_CLASS_COUNT] = {"crash", "silent", "labelled", "unconfirmed"};
    text_add_format(json, ",\n \"unreproduced\": %zu, \"bugs\": [", bugs->unreproduced);
    LIST_EACH (each, bugs->list) {
        const struct bug *bug = *each;
        text_add_format(
            json,
            "%s\n  {\"id\": \"%s\", \"class\": \"%s\", \"inputs\": %zu, \"input\": \"bugs/%s/input\", "
            "\"size\": %zu, \"kind\": ",
            each == bugs->list.items ? "" : ",", bug->id, classes[bug->class], bug->input_count, bug->id,
            bug->size);
        text_add_json(json, bug->kind);
        text_add(json, ", \"stack\": [");
        LIST_EACH (frame, bug->frames) {
            text_add(json, frame == bug->frames.items ? "" : ", ");
            text_add_json(json, *frame);
        }
        text_add(json, "], \"command\": ");
        text_add_json(json, bug->command);
        text_add(json, "}");
    }
    text_add(json, "]");
}

void bugs_print(struct arena *arena, const struct bugs *bugs, const char *folder)
{
    static const char *const headings[BUG_CLASS_COUNT] = {
        "distinct crashes", "silent faults",
        "crashes that need the labelled build, and may be finecov's doing",
        "unconfirmed accesses, which lie within another block than their pointer's"};
    LIST_EACH (each, bugs->list) {
        const struct bug *bug = *each;
        if (each == bugs->list.items || bug->class != each[-1]->class)
            printf("\n%s:\n", headings[bug->class]);
        print_plain(string_format(arena, "  %s%s%s, %zu input%s", bug->kind,
                                  bug->frames.count > 0 ? " in " : "",
                                  bug->frames.count > 0 ? bug->frames.items[0] : "", bug->input_count,
                                  bug->input_count == 1 ? "" : "s"),
                    stdout);
        printf("\n    %s\n", words_quote(arena, string_format(arena, "%s/bugs/%s/reproduce", folder, bug->id),
                                         QUOTING_SHELL));
    }
}
