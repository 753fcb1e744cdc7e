#include "fuzz/bugs/bug_file.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/path.h"
#include "base/words.h"
#include "fuzz/bugs/reports.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static json_t *unless_empty(const char *string)
{
    return json_of_text(string && string[0] ? string : NULL);
}

static json_t *unless_zero(size_t number)
{
    return number > 0 ? json_integer((json_int_t)number) : json_null();
}

static json_t *describe(struct arena *arena, const struct bug *bug)
{
    const char *folder = bug_folder(arena, bug);
    json_t *stacks = json_array();
    LIST_EACH (stack, bug->stacks)
        json_array_append_new(
            stacks, json_pack("{so so}", "frames", json_of_texts(stack->frames), "input",
                              json_of_text(string_format(arena, "%s/stacks/%s", folder, stack->id))));
    return json_pack("{so so ss ss ss so so so so so so so so so so so sI sb sI}", "id",
                     json_of_text(bug->id), "aliases", json_of_texts(bug->aliases), "status",
                     bug->is_fixed ? "fixed" : "open", "class", bug_class_name(bug->class), "severity",
                     severity_name(bug->severity), "kind", json_of_text(bug->kind), "access",
                     json_of_text(bug->access), "access_size", unless_zero(bug->access_size), "function",
                     json_of_text(bug->place.function), "file", json_of_text(bug->place.file), "line",
                     unless_zero((size_t)bug->place.line), "label", unless_empty(bug->label), "label_text",
                     unless_empty(bug->label_words), "stack", json_of_texts(bug->frames), "stacks", stacks,
                     "input", json_of_text(path_join(arena, folder, "input")), "size", (json_int_t)bug->size,
                     "minimised", bug->is_minimised, "earlier_inputs", (json_int_t)bug->earlier_count);
}

bool bug_file_write(const struct bugs *bugs, const struct bug *bug, struct error *error)
{
    struct arena *arena = arena_new();
    json_t *record = describe(arena, bug);
    json_object_update_new(record, json_pack("{ss ss so so so}", "line_text",
                                             string_format(arena, "%016" PRIx64, bug->line_text), "identity",
                                             string_format(arena, "%016" PRIx64, bug->identity), "needs",
                                             json_of_text(bug->needs), "settings",
                                             json_of_text(bug->settings), "build", json_of_text(bug->build)));
    bool is_written =
        file_write(bug_path(arena, bugs, bug, "report.txt"), bug->report, strlen(bug->report), error) &&
        json_save(bug_path(arena, bugs, bug, "bug.json"), record, error);
    json_decref(record);
    arena_free(arena);
    return is_written;
}

void bug_files_summarise(const struct bugs *bugs, json_t *summary)
{
    struct arena *arena = arena_new();
    json_object_update_new(summary, json_pack("{sI s[] s[] s[]}", "unreproduced",
                                              (json_int_t)bugs->unreproduced, "bugs", "arithmetic", "fixed"));
    LIST_EACH (each, bugs->list) {
        const struct bug *bug = *each;
        json_t *entry = describe(arena, bug);
        const char *command = words_quote(arena, bug_path(arena, bugs, bug, "reproduce"), QUOTING_SHELL);
        json_object_update_new(entry,
                               json_pack("{sI sb so}", "inputs", (json_int_t)bug->input_count, "checked",
                                         !bug->is_unchecked, "command", json_of_text(command)));
        const char *list = bug->is_fixed ? "fixed" : bug->class == BUG_ARITHMETIC ? "arithmetic" : "bugs";
        json_array_append_new(json_object_get(summary, list), entry);
    }
    arena_free(arena);
}

static size_t number_in(const json_t *record, const char *key)
{
    return (size_t)json_integer_value(json_object_get(record, key));
}

static bool says(const json_t *record, const char *key, const char *word)
{
    const char *value = json_string_value(json_object_get(record, key));
    return value && string_equals(value, word);
}

static void read_record(struct arena *arena, const json_t *record, struct bug *bug)
{
    for (enum bug_class class = 0; class < BUG_ARITHMETIC && bug->class != BUG_ARITHMETIC; class ++)
        bug->class = says(record, "class", bug_class_name(class)) ? class : bug->class;
    for (enum severity severity = 0; severity < SEVERITY_COUNT; severity++)
        bug->severity = says(record, "severity", severity_name(severity)) ? severity : bug->severity;
    const char *identity = json_text_in(arena, record, "identity");
    bug->identity = identity ? strtoull(identity, NULL, 16) : hash_string(bug->id);
    const char *line_text = json_text_in(arena, record, "line_text");
    bug->line_text = line_text ? strtoull(line_text, NULL, 16) : 0;
    bug->aliases = json_texts_in(arena, record, "aliases");
    bug->is_fixed = says(record, "status", "fixed");
    bug->kind = json_text_in(arena, record, "kind");
    bug->access = json_text_in(arena, record, "access");
    bug->access_size = number_in(record, "access_size");
    bug->place = (struct fault_place){json_text_in(arena, record, "function"),
                                      json_text_in(arena, record, "file"), (long)number_in(record, "line")};
    bug->frames = json_texts_in(arena, record, "stack");
    bug->is_minimised = json_is_true(json_object_get(record, "minimised"));
    bug->label = json_text_in(arena, record, "label");
    bug->label_words = json_text_in(arena, record, "label_text");
    bug->needs = json_text_in(arena, record, "needs");
    bug->settings = json_text_in(arena, record, "settings");
    bug->build = json_text_in(arena, record, "build");
    const json_t *stacks = json_object_get(record, "stacks");
    for (size_t i = 0; i < json_array_size(stacks); i++) {
        const char *input = json_text_in(arena, json_array_get(stacks, i), "input");
        if (input)
            LIST_PUSH(arena, bug->stacks,
                      (struct bug_stack){path_name(input),
                                         json_texts_in(arena, json_array_get(stacks, i), "frames")});
    }
}

static void read_from_report(struct arena *arena, struct bug *bug)
{
    const char *summary = strstr(bug->report, "SUMMARY: ");
    const char *kind =
        summary ? reports_kind_in_summary(arena, arena_copy(arena, summary, strcspn(summary, "\n"))) : NULL;
    bug->kind = bug->kind ? bug->kind : kind ? kind : "crash";
    bug->severity = fault_severity(&(struct fault){.kind = bug->kind});
    bug->needs = bug->class == BUG_LABELLED                 ? "labels"
                 : !kind                                    ? "plain"
                 : string_equals(kind, "leak")              ? "leak"
                 : strstr(summary, "MemorySanitizer")       ? "memory"
                 : strstr(summary, "libFuzzer")             ? "libfuzzer"
                 : strstr(bug->report, ": runtime error: ") ? fault_sanitizer_of_undefined(kind)
                                                            : "address";
}

static bool is_real_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static const json_t *entry_of(const json_t *summary, const char *id)
{
    const json_t *entries = json_object_get(summary, "bugs");
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (says(json_array_get(entries, i), "id", id))
            return json_array_get(entries, i);
    return NULL;
}

/* Folders from before there was a bug.json have their class and stack in the campaign's summary. */
static struct bug *read_bug(struct arena *arena, const struct bugs *bugs, const char *folder,
                            const json_t *summary)
{
    struct bug *bug = ARENA_NEW(arena, struct bug);
    bug->id = path_name(folder);
    bug->class = string_equals(path_name(path_folder(arena, folder)), "bugs") ? BUG_CRASH : BUG_ARITHMETIC;
    bug->report = file_read_or_empty(arena, bug_path(arena, bugs, bug, "report.txt"));
    bug->size = file_size(bug_path(arena, bugs, bug, "input"));
    string_list earlier = {0};
    folder_list(arena, bug_path(arena, bugs, bug, "earlier"), &earlier, &(struct error){0});
    bug->earlier_count = earlier.count;
    json_t *record = json_load_file(bug_path(arena, bugs, bug, "bug.json"), 0, NULL);
    read_record(arena, record ? record : entry_of(summary, bug->id), bug);
    json_decref(record);
    if (!bug->kind || !bug->needs)
        read_from_report(arena, bug);
    return bug;
}

void bug_files_read(struct arena *arena, struct bugs *bugs)
{
    string_list folders = {0};
    folder_list(arena, path_join(arena, bugs->folder, "bugs"), &folders, &(struct error){0});
    folder_list(arena, path_join(arena, bugs->folder, "arithmetic"), &folders, &(struct error){0});
    json_t *summary = json_load_file(path_join(arena, bugs->folder, "summary.json"), 0, NULL);
    LIST_EACH (folder, folders) {
        if (!is_real_folder(*folder) || !file_is_regular(path_join(arena, *folder, "input")))
            continue;
        struct bug *bug = read_bug(arena, bugs, *folder, summary);
        LIST_PUSH(arena, bugs->list, bug);
    }
    json_decref(summary);
}
