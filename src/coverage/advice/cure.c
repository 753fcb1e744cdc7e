#include "coverage/advice/cure.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

struct inquiry {
    struct arena *arena;
    const struct graph *graph;
    const struct blockers *blockers;
    const struct blocker *blocker;
    const struct culprit *culprit;
    const char *needs; /* in words */
    operand_list operands;
    bool varies, wants_equal;
};

const char *cure_name(enum cure_kind kind)
{
    static const char *const names[] = {NULL, "seed", "token", "checksum", "option"};
    return names[kind];
}

static operand_list operands_of(struct arena *arena, const struct culprit *culprit)
{
    return values_operands(arena, culprit->label ? culprit->label->closest : NULL);
}

bool cure_needed_value(struct arena *arena, const struct culprit *culprit, struct operand *needed)
{
    operand_list operands = operands_of(arena, culprit);
    if (operands.count == 2) {
        const struct operand *left = &operands.items[0], *right = &operands.items[1];
        bool is_left = left->is_fixed || (left->kind == 'b' && !left->varies && right->varies);
        *needed = is_left ? *left : *right;
        return needed->kind != 'p';
    }
    *needed =
        (struct operand){.text = "", .kind = 'i', .is_fixed = true, .value = culprit->condition->constant};
    return culprit->condition->has_constant;
}

/* Whether it is a whole part of a name, between underscores or changes of case. */
static bool is_part(const char *text, const char *at, size_t length)
{
    return (at == text || !isalpha((unsigned char)at[-1]) ||
            (isupper((unsigned char)at[0]) && islower((unsigned char)at[-1]))) &&
           !islower((unsigned char)at[length]);
}

/* A word that starts with a space counts only as a whole part, since it is common within others. */
static bool has_word(const char *text, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count && text; i++) {
        const char *word = words[i] + (words[i][0] == ' ');
        for (const char *at = strcasestr(text, word); at; at = strcasestr(at + 1, word))
            if (word == words[i] || is_part(text, at, strlen(word)))
                return true;
    }
    return false;
}

static bool is_wide(const struct operand *operand)
{
    enum { WIDEST_COUNT = 1 << 24 };
    return strchr("iu", operand->kind) &&
           (uint64_t)operand->greatest - (uint64_t)operand->least > WIDEST_COUNT;
}

/* By its name, or because both sides are all over their range and have to be equal. */
static bool find_checksum(const struct inquiry *inquiry, struct cure *cure)
{
    static const char *const words[] = {"crc",  "adler", " sum", "ksum",   "csum",    "digest",
                                        "hash", "md5",   "sha1", "sha256", "fletcher"};
    const struct graph_condition *condition = inquiry->culprit->condition;
    const struct graph_decision *decision = inquiry->blocker->choices.items[0].decision;
    const struct operand *operands = inquiry->operands.items;
    bool has_two = inquiry->operands.count == 2 && !operands[0].is_fixed && !operands[1].is_fixed;
    bool is_computed =
        has_two ? operands[0].kind != 'p' : inquiry->operands.count == 0 && !condition->has_constant;
    bool is_named = has_word(condition->text, words, COUNT_OF(words)) ||
                    has_word(condition->callee ? condition->callee->name : NULL, words, COUNT_OF(words)) ||
                    has_word(decision->function->row->name, words, COUNT_OF(words));
    bool is_scattered = has_two && is_wide(&operands[0]) && is_wide(&operands[1]);
    if (!inquiry->wants_equal ||
        !(is_scattered || (is_named && (is_computed || (inquiry->varies && condition->callee)))))
        return false;
    *cure =
        (struct cure){.kind = CURE_CHECKSUM,
                      .words = "switch this checksum off in fuzzing builds, or have the harness write the "
                               "right one into the input"};
    return true;
}

static void add_token(struct arena *arena, struct cure *cure, const void *bytes, size_t size)
{
    struct text token = {.arena = arena};
    text_add_bytes(&token, bytes, size);
    LIST_PUSH(arena, cure->tokens, token);
}

/* In both byte orders. A fuzzer finds one byte by itself. */
static void add_number(struct arena *arena, struct cure *cure, const struct operand *needed)
{
    int64_t value = needed->value;
    bool is_huge = needed->kind == 'u' && value < 0;
    if (!is_huge && value >= -UINT8_MAX && value <= UINT8_MAX)
        return;
    size_t size = is_huge                                     ? 8
                  : value >= INT16_MIN && value <= UINT16_MAX ? 2
                  : value >= INT32_MIN && value <= UINT32_MAX ? 4
                                                              : 8;
    unsigned char little[sizeof value], big[sizeof value];
    for (size_t i = 0; i < size; i++)
        little[i] = big[size - 1 - i] = (unsigned char)((uint64_t)value >> 8 * i);
    add_token(arena, cure, little, size);
    if (memcmp(little, big, size) != 0)
        add_token(arena, cure, big, size);
}

static bool find_token(const struct inquiry *inquiry, struct cure *cure)
{
    struct operand needed;
    if (!cure_needed_value(inquiry->arena, inquiry->culprit, &needed) || needed.varies)
        return false;
    *cure = (struct cure){.kind = CURE_TOKEN};
    if (needed.kind == 'b' && needed.bytes.length > 0)
        add_token(inquiry->arena, cure, needed.bytes.bytes, needed.bytes.length);
    if (strchr("iu", needed.kind) && inquiry->wants_equal && !inquiry->culprit->condition->mask &&
        (needed.is_fixed || inquiry->varies))
        add_number(inquiry->arena, cure, &needed);
    const char *shown = needed.kind == 'i' && needed.value > UINT16_MAX
                            ? string_format(inquiry->arena, "%#" PRIx64, (uint64_t)needed.value)
                            : values_show(inquiry->arena, &needed, needed.value);
    if (needed.bytes.length == __FINECOV_KEPT_BYTES)
        shown = string_format(inquiry->arena, "that begins with %s", shown);
    const struct text *last = cure->tokens.count > 0 ? &cure->tokens.items[cure->tokens.count - 1] : NULL;
    bool is_word = last && needed.kind != 'b' && last->length > 2;
    for (size_t i = 0; is_word && i < last->length; i++)
        is_word = isalnum((unsigned char)last->bytes[i]);
    cure->words = string_format(
        inquiry->arena, "add the token %s to the dictionary, or a seed that has it",
        is_word ? string_format(inquiry->arena, "%s (\"%s\")", shown, text_string(last)) : shown);
    return cure->tokens.count > 0;
}

static const char *place_of(const struct inquiry *inquiry, const struct graph_store *store)
{
    const struct function_row *function = inquiry->graph->blocks.items[store->block].function->row;
    return string_format(inquiry->arena, "%s (%s:%" PRId64 ")", function->name, function->file, store->line);
}

/* How surely the store, which never ran, is the way to the value. */
static int score_of(const struct inquiry *inquiry, const struct graph_store *store)
{
    static const char *const words[] = {" set", "enable", "config"};
    const struct blocker *behind = inquiry->blockers->blocker_of[store->block];
    const struct function_row *function = inquiry->graph->blocks.items[store->block].function->row;
    if (behind == inquiry->blocker || !function->name)
        return 0;
    if (behind && behind->cure.kind == CURE_OPTION && behind->culprits.items[0].condition->is_parameter)
        return 7;
    if (inquiry->blockers->is_reachable[store->block])
        return store->is_known ? 4 : 2;
    return (store->is_known ? 3 : 1) + 2 * has_word(function->name, words, COUNT_OF(words));
}

struct setters {
    const struct graph_store *best; /* of those that could give the state what it needs, and never ran */
    bool has_run, has_surely_run;   /* one that could; one that surely does */
};

static struct setters find_setters(const struct inquiry *inquiry)
{
    store_list stores = culprit_setters(inquiry->arena, inquiry->graph, inquiry->culprit);
    struct setters setters = {0};
    int best = 0;
    LIST_EACH (store, stores) {
        bool has_run = inquiry->graph->blocks.items[store->block].is_reached;
        setters.has_run |= has_run;
        setters.has_surely_run |= has_run && store->is_known;
        if (!has_run && score_of(inquiry, store) > best) {
            best = score_of(inquiry, store);
            setters.best = store;
        }
    }
    return setters;
}

static struct cure cure_by_setter(const struct inquiry *inquiry, const struct graph_store *store)
{
    struct arena *arena = inquiry->arena;
    const struct blocker *behind = inquiry->blockers->blocker_of[store->block];
    if (!inquiry->blockers->is_reachable[store->block])
        return (struct cure){.kind = CURE_OPTION,
                             .words = string_format(arena, "have the harness call %s, which sets this",
                                                    place_of(inquiry, store))};
    if (!behind || behind->culprits.count == 0)
        return (struct cure){.kind = CURE_SEED,
                             .words = string_format(arena, "add a seed that gets to %s, which sets this",
                                                    place_of(inquiry, store))};
    bool is_option = behind->cure.kind == CURE_OPTION && behind->culprits.items[0].condition->is_parameter;
    if (behind->cure.kind > CURE_SEED && !is_option)
        return behind->cure;
    return (struct cure){
        .kind = is_option ? CURE_OPTION : CURE_SEED,
        .words =
            string_format(arena, "%s `%s` holds; then %s sets this",
                          is_option ? "have the harness pass an option with which" : "add a seed for which",
                          culprit_words(arena, behind->culprits.items), place_of(inquiry, store))};
}

static bool is_steady(const struct inquiry *inquiry)
{
    return !inquiry->varies && inquiry->culprit->condition->has_constant;
}

static bool find_setter(const struct inquiry *inquiry, struct cure *cure)
{
    if (!is_steady(inquiry) || !inquiry->culprit->condition->state)
        return false;
    struct setters setters = find_setters(inquiry);
    if (!setters.best || setters.has_surely_run || (setters.has_run && score_of(inquiry, setters.best) < 3))
        return false;
    *cure = cure_by_setter(inquiry, setters.best);
    return true;
}

/* A value that is the same in every run, and that comes from outside or is named like an option. */
static bool find_plain_option(const struct inquiry *inquiry, struct cure *cure)
{
    static const char *const words[] = {"option", "flag", " mode", "enable", "config", "setting"};
    const struct graph_condition *condition = inquiry->culprit->condition;
    bool is_named = has_word(condition->text, words, COUNT_OF(words)),
         is_measured = inquiry->operands.count > 0 && inquiry->culprit->label->site->reaching_inputs > 1;
    bool is_outside =
        condition->is_parameter
            ? is_named || condition->mask || (is_measured && !culprit_accepts(inquiry->culprit, 0))
            : condition->state && is_measured && (is_named || !find_setters(inquiry).has_run);
    if (!is_steady(inquiry) || !is_outside)
        return false;
    *cure = (struct cure){
        .kind = CURE_OPTION,
        .words = string_format(inquiry->arena,
                               "this is the same in every run; have the harness %s so that `%s` holds",
                               condition->is_parameter ? "choose the argument" : "set it", inquiry->needs)};
    return true;
}

/* No seed makes an allocation fail. */
static bool is_failed_allocation(const struct inquiry *inquiry)
{
    static const char *const words[] = {"alloc", " dup", "strdup", "strndup", "memdup"};
    const struct graph_condition *condition = inquiry->culprit->condition;
    return condition->callee && has_word(condition->callee->name, words, COUNT_OF(words)) &&
           condition->has_constant && culprit_accepts(inquiry->culprit, 0);
}

static struct cure find_cure(struct inquiry inquiry)
{
    struct cure cure;
    const char *comparison = culprit_comparison(inquiry.culprit);
    inquiry.needs = culprit_words(inquiry.arena, inquiry.culprit);
    inquiry.operands = operands_of(inquiry.arena, inquiry.culprit);
    inquiry.wants_equal = comparison && string_equals(comparison, "==");
    LIST_EACH (operand, inquiry.operands)
        inquiry.varies |= operand->varies;
    if (is_failed_allocation(&inquiry))
        return (struct cure){0};
    if (find_checksum(&inquiry, &cure) || find_setter(&inquiry, &cure) || find_token(&inquiry, &cure) ||
        find_plain_option(&inquiry, &cure))
        return cure;
    const struct graph_condition *condition = inquiry.culprit->condition;
    bool is_doubtful = is_steady(&inquiry) && inquiry.operands.count > 0 &&
                       inquiry.operands.items[0].kind != 't' && !condition->state && !condition->callee;
    return (struct cure){.kind = CURE_SEED,
                         .words =
                             string_format(inquiry.arena, "add a seed for which `%s` holds%s", inquiry.needs,
                                           is_doubtful ? ", if the input can change this at all" : "")};
}

static bool has_token(const struct cure *cure, const struct text *token)
{
    LIST_EACH (known, cure->tokens)
        if (known->length == token->length && memcmp(known->bytes, token->bytes, token->length) == 0)
            return true;
    return false;
}

/* Any of the other conditions and cases may lead there too. */
static void add_other_tokens(struct inquiry inquiry, struct blocker *blocker)
{
    struct cure all = {0};
    LIST_EACH (choice, blocker->choices) {
        culprit_list culprits = culprits_find(inquiry.arena, *choice);
        LIST_EACH (culprit, culprits) {
            inquiry.culprit = culprit;
            struct cure cure = find_cure(inquiry);
            LIST_EACH (token, cure.tokens)
                if (!has_token(&all, token))
                    LIST_PUSH(inquiry.arena, all.tokens, *token);
        }
    }
    blocker->cure.tokens = all.tokens;
}

/* A seed is the least telling of cures, so another culprit's may be better. */
static void cure_blocker(struct inquiry inquiry, struct blocker *blocker)
{
    struct graph_choice first = blocker->choices.items[0];
    blocker->cure =
        (struct cure){.kind = CURE_SEED,
                      .words = string_format(inquiry.arena, "add a seed for which `%s` is %s",
                                             first.decision->text, first.outcome ? "true" : "false")};
    inquiry.blocker = blocker;
    for (size_t i = 0; i < blocker->culprits.count && blocker->cure.kind == CURE_SEED; i++) {
        inquiry.culprit = &blocker->culprits.items[i];
        struct cure cure = find_cure(inquiry);
        if (i == 0 || cure.kind > CURE_SEED)
            blocker->cure = cure;
    }
    if (blocker->cure.kind == CURE_TOKEN)
        add_other_tokens(inquiry, blocker);
}

/* One cure may refer to another, which the first round finds. */
void cures_find(struct arena *arena, const struct graph *graph, const struct blockers *blockers)
{
    for (int round = 0; round < 2; round++)
        LIST_EACH (blocker, blockers->list)
            cure_blocker((struct inquiry){.arena = arena, .graph = graph, .blockers = blockers}, *blocker);
}
