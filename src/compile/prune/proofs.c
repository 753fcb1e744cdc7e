#include "compile/prune/proofs.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "compile/prune/solver.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FILE_COUNT = 256, MOST_FILE_BYTES = 256 << 10, QUESTION_FORMAT = 1 };

struct key {
    uint64_t halves[2];
};

struct proofs {
    struct arena *arena;
    const char *path; /* or NULL */
    bool is_loaded;
    struct map answers;
    struct text news;
    struct solver *solver;
};

struct proofs *proofs_open(struct arena *arena, const char *folder, const char *source)
{
    struct proofs *proofs = ARENA_NEW(arena, struct proofs);
    *proofs = (struct proofs){
        .arena = arena,
        .path =
            folder ? string_format(arena, "%s/%02" PRIx64, folder, hash_string(source) % FILE_COUNT) : NULL,
        .answers.arena = arena,
        .news.arena = arena,
        .solver = solver_new(arena)};
    return proofs;
}

static void add_to_key(struct key *key, uint64_t word)
{
    key->halves[0] = hash_pair(key->halves[0], word);
    key->halves[1] = hash_pair(~word, key->halves[1]);
}

static struct key key_of(const struct question *question)
{
    struct key key = {{solver_version(), QUESTION_FORMAT}};
    for (uint16_t i = 0; i < question->step_count; i++) {
        const struct step *step = &question->steps[i];
        add_to_key(&key, (uint64_t)step->kind << 56 | (uint64_t)step->operation << 48 |
                             (uint64_t)step->sort.bits << 40 | (uint64_t)step->sort.is_signed << 32 |
                             (uint64_t)step->left << 16 | step->right);
        add_to_key(&key, (uint64_t)step->bounds.low);
        add_to_key(&key, (uint64_t)step->bounds.high);
    }
    for (uint16_t i = 0; i < question->root_count; i++)
        add_to_key(&key, question->roots[i]);
    return key;
}

/* A line is four hexadecimal numbers: the key, the answer, and a check of those. */
static uint64_t check_of(struct key key, uint64_t answer)
{
    return hash_pair(hash_pair(key.halves[0], key.halves[1]), answer);
}

static void load(struct proofs *proofs)
{
    proofs->is_loaded = true;
    if (!proofs->path || !file_is_regular(proofs->path))
        return;
    if (file_size(proofs->path) > MOST_FILE_BYTES) {
        unlink(proofs->path);
        return;
    }
    char *rest = arena_string(proofs->arena, file_read_or_empty(proofs->arena, proofs->path));
    for (char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n")) {
        uint64_t numbers[4];
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            numbers[i] = strtoull(line, &line, 16);
        struct key key = {{numbers[0], numbers[1]}};
        if (numbers[3] == check_of(key, numbers[2]))
            *(struct answer *)map_slot(&proofs->answers, &key, sizeof key, sizeof(struct answer)) =
                (struct answer){numbers[2] & 1, (uint16_t)(numbers[2] >> 1)};
    }
}

struct answer proofs_ask(struct proofs *proofs, const struct question *question)
{
    if (!proofs->is_loaded)
        load(proofs);
    struct key key = key_of(question);
    struct answer *answer = map_find(&proofs->answers, &key, sizeof key);
    if (answer)
        return *answer;
    answer = map_slot(&proofs->answers, &key, sizeof key, sizeof *answer);
    *answer = solver_ask(proofs->solver, question);
    uint64_t code = (uint64_t)answer->roots << 1 | answer->is_impossible;
    text_add_format(&proofs->news, "%" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 "\n", key.halves[0],
                    key.halves[1], code, check_of(key, code));
    return *answer;
}

void proofs_close(struct proofs *proofs)
{
    solver_free(proofs->solver);
    struct error ignored;
    if (proofs->path && proofs->news.length > 0 &&
        folder_create(path_folder(proofs->arena, proofs->path), &ignored))
        file_append(proofs->path, text_string(&proofs->news), &ignored);
}
