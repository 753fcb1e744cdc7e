/* A miss has a score, and the least comes first. It is the logarithm of the distance, so that each point that
 * is added below counts as much as twice the distance. */
#include "coverage/advice/misses.h"

#include "base/map.h"
#include "coverage/advice/values.h"
#include "label/criteria.h"
#include "label/harm.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    POINTS_OF_READ = 1,
    POINTS_OF_FAULT = 2,
    POINTS_OF_CONDITION = 3,
    POINTS_OF_FITTED = 4, /* the object's size follows the input */
    POINTS_OF_UNDERRUN = 4,
    POINTS_OF_OTHER = 6,
    POINTS_OF_HARNESS = 6,
    POINTS_OF_BOUND = 6,   /* the value stops just where the code makes it stop */
    POINTS_OF_STEADY = 10, /* no input changes the distance */
    POINTS_OF_DESIGN = 20,
    POINTS_OF_NO_DISTANCE = 100
};

struct miss {
    const struct label_row *label;
    double score;
    int64_t reach;
};

struct ranking {
    struct arena *scratch;
    const struct coverage *coverage;
    const char *harness;   /* the file, if the program has others */
    struct map exact_fits; /* functions with objects that they use up to the last byte */
};

bool miss_is_exact_fit(const struct label_row *label)
{
    return label->closest && closest_is_of_access(label->closest->operands) && label->closest->distance == 1;
}

/* Any value is near a bound that is close to zero. */
static double points_of_smallness(int64_t size)
{
    enum { LEAST_TELLING = 32 };
    return fmax(0, log2(LEAST_TELLING / (fabs((double)size) + 1)));
}

static const char *object_key(const struct ranking *ranking, const struct label_row *label)
{
    const struct site_row *site = label->site;
    return string_format(ranking->scratch, "%s %s %s %.*s", site->file, site->function, label->variant,
                         (int)strcspn(label->predicate + strspn(label->predicate, "*(&"), "[+) "),
                         label->predicate + strspn(label->predicate, "*(&"));
}

/* The neighbours of an exact fit, as in an unrolled loop, are by design too. So is a distance that a third of
 * the inputs share. An object that is made to fit the input is used nearly to its end by design. */
static double points_of_access(const struct ranking *ranking, const struct label_row *label)
{
    const struct closest_row *closest = label->closest;
    bool is_usual = closest->ties > 2 && 3 * closest->ties > label->site->reaching_inputs;
    if (isupper((unsigned char)closest->operands[0]) || miss_is_exact_fit(label))
        return POINTS_OF_DESIGN;
    return (closest->operands[0] == 'r' ? POINTS_OF_READ : 0) + points_of_smallness(closest->values[2]) +
           (closest->ranges[1][0] != closest->ranges[1][1] ? POINTS_OF_FITTED : 0) +
           (string_equals(label->variant, "past the end") ? 0 : POINTS_OF_UNDERRUN) +
           (is_usual || map_has(&ranking->exact_fits, object_key(ranking, label)) ? POINTS_OF_BOUND : 0);
}

/* A value that hardly varies, such as a state or the count of a shift, is near only to what lies well within
 * its range. */
static double points_of_range(operand_list operands, uint64_t distance)
{
    double width = 0;
    LIST_EACH (operand, operands)
        if (operand->has_range && operand->varies)
            width = fmax(width, (double)((uint64_t)operand->greatest - (uint64_t)operand->least));
    return width == 0 ? 0
                      : 2 * (points_of_smallness((int64_t)fmin(width, INT32_MAX)) +
                             log2(1 + (double)distance / width));
}

/* A value that came next to its bound and never passed it is most likely held there. One that lies between
 * values that were seen, or that few inputs came near, is not. */
static double points_of_numbers(const struct ranking *ranking, const struct label_row *label)
{
    const struct closest_row *closest = label->closest;
    operand_list operands = values_operands(ranking->scratch, closest);
    enum criterion criterion = criterion_named(label->criterion);
    bool is_condition = criterion == CRITERION_dc || criterion == CRITERION_cc ||
                        criterion == CRITERION_mcc || criterion == CRITERION_cases;
    bool is_at_edge = operands.count > 0;
    double smallness = operands.count > 0 ? INFINITY : 0;
    LIST_EACH (operand, operands) {
        smallness = fmin(smallness, operand->kind == 'b' ? 0 : points_of_smallness(operand->value));
        if (operand->kind == 't')
            return POINTS_OF_DESIGN;
        is_at_edge &= operand->kind != 'b' &&
                      (operands.count == 2 && operands.items[0].varies && operands.items[1].varies
                           ? !strstr(label->predicate, "==")
                           : operand->value == operand->least || operand->value == operand->greatest);
    }
    return (criterion == CRITERION_user                              ? 0
            : harm_of(label->criterion, label->variant) != HARM_NONE ? POINTS_OF_FAULT
            : is_condition                                           ? POINTS_OF_CONDITION
                                                                     : POINTS_OF_OTHER) +
           smallness + points_of_range(operands, closest->distance) +
           (is_at_edge && closest->distance == 1 ? POINTS_OF_BOUND : 0);
}

static double score_of(const struct ranking *ranking, const struct label_row *label)
{
    const struct closest_row *closest = label->closest;
    double points =
        ranking->harness && string_equals(label->site->file, ranking->harness) ? POINTS_OF_HARNESS : 0;
    if (!closest)
        return points + POINTS_OF_NO_DISTANCE +
               (string_equals(label->criterion, "fault") || string_equals(label->criterion, "steps"));
    points += closest_is_of_access(closest->operands) ? points_of_access(ranking, label)
                                                      : points_of_numbers(ranking, label);
    /* In a distance between bytes, each wrong one counts 256. */
    double distance = closest_has_bytes(closest->operands)
                          ? 4 * pow(2, floor((double)closest->distance / 256))
                          : (double)closest->distance;
    return points + fmin(log2(distance), 64) +
           (closest->farthest == closest->distance ? POINTS_OF_STEADY : 0) + log2((double)closest->ties) / 2;
}

static int compare_misses(const void *left, const void *right)
{
    const struct miss *one = left, *other = right;
    if (one->score != other->score)
        return one->score < other->score ? -1 : 1;
    return one->reach != other->reach ? (one->reach < other->reach) - (one->reach > other->reach)
                                      : (one->label > other->label) - (one->label < other->label);
}

static const char *find_harness(const struct coverage *coverage)
{
    LIST_EACH (label, coverage->labels)
        if (string_equals(label->site->function, "LLVMFuzzerTestOneInput"))
            return label->site->file;
    return NULL;
}

/* The labels of one line, and equal ones in one function, are mostly missed for one reason. */
static bool is_new(struct map *seen, const struct label_row *label)
{
    const struct site_row *site = label->site;
    const char *kind = label->closest && !string_equals(label->criterion, "memory") ? "" : label->criterion;
    bool is_new_line =
        map_add(seen, string_format(seen->arena, "%lld %s %s", (long long)site->line, kind, site->file));
    return map_add(seen,
                   string_format(seen->arena, "%s %s %s", site->function, label->predicate, site->file)) &&
           is_new_line;
}

label_list misses_rank(struct arena *arena, const struct coverage *coverage)
{
    struct arena *scratch = arena_new();
    struct ranking ranking = {scratch, coverage, find_harness(coverage), {.arena = scratch}};
    bool has_distances = coverage_has_distances(coverage);
    LIST_EACH (label, coverage->labels)
        if (miss_is_exact_fit(label))
            map_add(&ranking.exact_fits, object_key(&ranking, label));
    LIST(struct miss) misses = {0};
    LIST_EACH (label, coverage->labels)
        if (coverage_status(coverage, label) == STATUS_UNCOVERED && (label->closest || !has_distances))
            LIST_PUSH(scratch, misses,
                      (struct miss){label, score_of(&ranking, label),
                                    coverage->build ? label->site->reaching_inputs : label->site->runs});
    if (misses.count > 0)
        qsort(misses.items, misses.count, sizeof *misses.items, compare_misses);
    struct map seen = {.arena = scratch};
    label_list ranked = {0};
    LIST_EACH (miss, misses)
        if (is_new(&seen, miss->label))
            LIST_PUSH(arena, ranked, miss->label);
    arena_free(scratch);
    return ranked;
}
