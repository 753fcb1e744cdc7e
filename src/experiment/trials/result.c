#include "experiment/trials/result.h"

#include "base/file.h"
#include "base/json.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { RESULT_FORMAT = 1 };

struct field {
    const char *name;
    size_t offset;
};

static const struct field strings[] = {
    {"fuzzer", offsetof(struct result, fuzzer)},
    {"strategy", offsetof(struct result, strategy)},
    {"target_digest", offsetof(struct result, target_digest)},
    {"arm_digest", offsetof(struct result, arm_digest)},
    {"primary", offsetof(struct result, primary)},
    {"processor", offsetof(struct result, processor)},
};

static const struct field numbers[] = {
    {"random_seed", offsetof(struct result, random_seed)},
    {"start_ms", offsetof(struct result, account.start_ms)},
    {"elapsed_ms", offsetof(struct result, account.elapsed_ms)},
    {"cpu_ms", offsetof(struct result, account.cpu_ms)},
    {"labelled_ms", offsetof(struct result, account.labelled_ms)},
    {"overhead_ms", offsetof(struct result, account.overhead_ms)},
    {"executions", offsetof(struct result, account.executions)},
    {"rounds", offsetof(struct result, account.rounds)},
    {"corpus", offsetof(struct result, corpus)},
    {"crashes", offsetof(struct result, crashes)},
    {"hangs", offsetof(struct result, hangs)},
    {"edges", offsetof(struct result, edges)},
    {"labels", offsetof(struct result, labels)},
};

static json_t *describe_lists(const struct result *result)
{
    json_t *criteria = json_array(), *curve = json_array(), *bugs = json_array();
    LIST_EACH (row, result->criteria)
        json_array_append_new(criteria,
                              json_pack("{ss sI sI sI}", "name", row->name, "labels", (json_int_t)row->labels,
                                        "infeasible", (json_int_t)row->infeasible, "covered",
                                        (json_int_t)row->covered));
    LIST_EACH (point, result->curve)
        json_array_append_new(curve,
                              json_pack("[I I]", (json_int_t)point->time_ms, (json_int_t)point->count));
    LIST_EACH (bug, result->bugs)
        json_array_append_new(bugs, json_pack("{sI sb so so}", "time_ms", (json_int_t)bug->time_ms, "listed",
                                              bug->is_listed, "id", json_of_text(bug->id), "name",
                                              json_of_text(bug->name)));
    return json_pack("{so so so}", "criteria", criteria, "curve", curve, "bugs", bugs);
}

bool result_write(const char *path, const struct result *result, struct error *error)
{
    struct arena *arena = arena_new();
    json_t *object = json_pack("{si ss}", "format", RESULT_FORMAT, "definition",
                               string_format(arena, "%016" PRIx64, result->definition));
    const char *bytes = (const char *)result;
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        json_object_set_new(object, strings[i].name,
                            json_of_text(*(const char *const *)(bytes + strings[i].offset)));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        json_object_set_new(object, numbers[i].name,
                            json_integer(*(const int64_t *)(bytes + numbers[i].offset)));
    json_object_update_new(object, describe_lists(result));
    const char *text = string_format(arena, "%s\n", json_as_text(arena, object, JSON_INDENT(1)));
    bool is_written = file_write_durably(path, text, strlen(text), error);
    arena_free(arena);
    return is_written;
}

static bool read_lists(struct arena *arena, json_t *criteria, json_t *curve, json_t *bugs,
                       struct result *result)
{
    json_int_t first = 0, second = 0, third = 0;
    const char *id = NULL, *name = NULL;
    int is_listed = 0;
    for (size_t i = 0; i < json_array_size(criteria); i++) {
        if (json_unpack(json_array_get(criteria, i), "{s:s,s:I,s:I,s:I}", "name", &name, "labels", &first,
                        "infeasible", &second, "covered", &third) != 0)
            return false;
        LIST_PUSH(arena, result->criteria,
                  (struct criterion_result){arena_string(arena, name), first, second, third});
    }
    for (size_t i = 0; i < json_array_size(curve); i++) {
        if (json_unpack(json_array_get(curve, i), "[I,I]", &first, &second) != 0)
            return false;
        LIST_PUSH(arena, result->curve, (struct point){first, second});
    }
    for (size_t i = 0; i < json_array_size(bugs); i++) {
        if (json_unpack(json_array_get(bugs, i), "{s:s,s:s,s:I,s:b}", "id", &id, "name", &name, "time_ms",
                        &first, "listed", &is_listed) != 0)
            return false;
        LIST_PUSH(
            arena, result->bugs,
            (struct found_bug){arena_string(arena, id), arena_string(arena, name), first, is_listed != 0});
    }
    return json_is_array(criteria) && json_is_array(curve) && json_is_array(bugs);
}

static bool read_object(struct arena *arena, json_t *root, struct result *result)
{
    const char *definition = NULL;
    json_t *criteria = NULL, *curve = NULL, *bugs = NULL;
    if (json_unpack(root, "{s:s,s:o,s:o,s:o}", "definition", &definition, "criteria", &criteria, "curve",
                    &curve, "bugs", &bugs) != 0)
        return false;
    *result = (struct result){.definition = strtoull(definition, NULL, 16)};
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        const char *string = json_string_value(json_object_get(root, strings[i].name));
        *(const char **)((char *)result + strings[i].offset) = arena_string(arena, string ? string : "");
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const json_t *number = json_object_get(root, numbers[i].name);
        if (!json_is_integer(number) || json_integer_value(number) < 0)
            return false;
        *(int64_t *)((char *)result + numbers[i].offset) = json_integer_value(number);
    }
    return result->account.elapsed_ms > 0 && read_lists(arena, criteria, curve, bugs, result);
}

bool result_read(struct arena *arena, const char *path, struct result *result, struct error *error)
{
    json_t *root = json_load_file(path, 0, NULL);
    json_int_t format = json_integer_value(json_object_get(root, "format"));
    bool is_read = format == RESULT_FORMAT && read_object(arena, root, result);
    json_decref(root);
    if (format > RESULT_FORMAT)
        return FAIL(error, "%s was made by a newer finecov\nupgrade finecov", path);
    return is_read ||
           FAIL(error, "%s is damaged\nremove it, and `finecov experiment run` repeats that trial", path);
}

bool result_of(const struct experiment *experiment, struct task task, struct result *result,
               struct error *error)
{
    if (!result_read(experiment->arena, task_path(experiment, task, "result.json"), result, error))
        return false;
    if (result->definition == task_definition(experiment, task))
        return true;
    return PLAN_MISTAKE(
        experiment->plan, task.arm->section.line, error,
        "the trials of %s on %s in %s had other settings: of this arm, of that target, or time, cores or "
        "criteria\nundo the change, rename what has changed, or give -o another folder",
        task.arm->section.name, task.target->name, experiment->name);
}

double result_metric(const struct result *result, enum metric metric)
{
    int64_t bugs = 0;
    LIST_EACH (bug, result->bugs)
        bugs += bug->is_listed;
    const double values[METRIC_COUNT] = {[METRIC_LABELS] = (double)result->labels,
                                         [METRIC_BUGS] = (double)bugs,
                                         [METRIC_EDGES] = (double)result->edges,
                                         [METRIC_SPEED] = (double)result->account.executions * 1000 /
                                                          (double)result->account.elapsed_ms,
                                         [METRIC_CORPUS] = (double)result->corpus};
    return values[metric];
}
