#include "fuzz/bugs/sarif.h"

#include "base/path.h"
#include "fuzz/bugs/bug_text.h"

#include <string.h>

static json_t *message(const char *text)
{
    return json_pack("{so}", "text", json_of_text(text));
}

/* Services fill in the root with that of the repository. */
static json_t *artifact(struct arena *arena, const char *path)
{
    return json_pack("{ss ss*}", "uri", path_as_uri(arena, path), "uriBaseId",
                     path[0] == '/' ? NULL : "%SRCROOT%");
}

/* Services refuse a result without a file, so a bug without a line has its report for one. */
static json_t *location(struct arena *arena, const struct bugs *bugs, const struct bug *bug)
{
    const struct fault_place *place = &bug->place;
    json_t *region =
        place->file && place->line > 0 ? json_pack("{sI}", "startLine", (json_int_t)place->line) : NULL;
    json_t *logical = place->function
                          ? json_pack("[{so ss}]", "name", json_of_text(place->function), "kind", "function")
                          : NULL;
    return json_pack("{s{so so*} so*}", "physicalLocation", "artifactLocation",
                     artifact(arena, place->file ? place->file : bug_path(arena, bugs, bug, "report.txt")),
                     "region", region, "logicalLocations", logical);
}

static json_t *stack(const struct bug *bug)
{
    json_t *frames = json_array();
    LIST_EACH (frame, bug->frames)
        json_array_append_new(frames, json_pack("{s{so}}", "location", "message", message(*frame)));
    return json_pack("{so}", "frames", frames);
}

/* In a message, square brackets make a link and braces a placeholder. */
static const char *literal(struct arena *arena, const char *words)
{
    struct text text = {.arena = arena};
    for (const char *at = words; *at; at++) {
        if (strchr("[]{}", *at))
            text_add_char(&text, (char)(strchr("[]", *at) ? '\\' : *at));
        text_add_char(&text, *at);
    }
    return text_string(&text);
}

static json_t *result(struct arena *arena, const struct bugs *bugs, const struct bug *bug, size_t rule)
{
    const char *level = bug_fails_job(bug)                    ? "error"
                        : bug_section(bug) == BUGS_ARITHMETIC ? "warning"
                                                              : "note";
    const char *words =
        string_format(arena, "%s; %s. To see it again, run %s/reproduce in the campaign's folder.",
                      bug_headline(arena, bug), bug_text_details(arena, bug), bug_folder(arena, bug));
    return json_pack("{so sI ss so s[o] s[o] s{so} s{ss ss}}", "ruleId", json_of_text(bug->kind), "ruleIndex",
                     (json_int_t)rule, "level", level, "message", message(literal(arena, words)), "locations",
                     location(arena, bugs, bug), "stacks", stack(bug), "partialFingerprints", "finecovBug/v1",
                     json_of_text(bug->id), "properties", "severity", severity_name(bug->severity), "class",
                     bug_class_name(bug->class));
}

static size_t rule_for(struct arena *arena, json_t *rules, const struct bug *bug)
{
    json_t *id = json_of_text(bug->kind);
    size_t index = 0;
    while (index < json_array_size(rules) &&
           !json_equal(json_object_get(json_array_get(rules, index), "id"), id))
        index++;
    if (index == json_array_size(rules))
        json_array_append_new(
            rules, json_pack("{sO so s{s[s]}}", "id", id, "shortDescription",
                             message(string_format(arena, "An input causes this fault: %s.", bug->kind)),
                             "properties", "tags", "security"));
    json_decref(id);
    return index;
}

json_t *sarif_of(struct arena *arena, const struct bugs *bugs, const struct gaps *gaps)
{
    json_t *rules = json_array(), *results = json_array(), *notes = json_array();
    LIST_EACH (bug, bugs->list)
        if (!(*bug)->is_fixed)
            json_array_append_new(results, result(arena, bugs, *bug, rule_for(arena, rules, *bug)));
    LIST_EACH (gap, gaps->unlabelled)
        json_array_append_new(notes,
                              json_pack("{ss so}", "level", "note", "message",
                                        message(literal(arena, string_format(arena, "No labels in %s.",
                                                                             gap_words(arena, gap))))));
    return json_pack("{ss s[{s{s{ss ss so}} s[{sb so}] so}]}", "version", "2.1.0", "runs", "tool", "driver",
                     "name", "finecov", "version", FINECOV_VERSION, "rules", rules, "invocations",
                     "executionSuccessful", true, "toolExecutionNotifications", notes, "results", results);
}
