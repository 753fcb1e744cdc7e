/* What a fuzzer starts from. It would stop at a seed that crashes or hangs, or skip it without a word. */
#ifndef FINECOV_FUZZ_OUTPUT_SEEDS_H
#define FINECOV_FUZZ_OUTPUT_SEEDS_H

#include "fuzz/bugs/attempt.h"
#include "fuzz/output/folder.h"

/* What a fuzzer starts from if it is given nothing. */
#define SEEDS_OWN "finecov\n"

/* Copies the user's files into the folder, and adds the copies that are new to its corpus to `fresh`. */
bool seeds_import(struct arena *arena, const struct campaign_folder *folder, string_list paths,
                  string_list *fresh, struct error *error);

/* Moves an input of the corpus to crashes/ or hangs/. */
bool seeds_set_aside(struct arena *arena, const struct campaign_folder *folder, const char *path,
                     enum finding finding, struct error *error);

void seeds_warn_of_size(const struct fuzzer *fuzzer, string_list paths);

/* Warns of how many were set aside at the start, by finding. */
void seeds_warn(const size_t counts[FINDING_COUNT]);

/* Hangs may take one part in so many of the time before they are given less than the whole timeout. */
enum { SEEDS_HANGING_SHARE = 20 };

/* Runs them, and sets aside those that crash or hang. It stops after a moment if all goes well, and else
 * after a small part of `total_ms`. Once hangs have had their time, a seed that is many times as slow as the
 * others is taken for one. If hangs use up the time, the seeds that are left go into `suspects`. */
bool seeds_screen(const struct campaign_folder *folder, const struct subject *subject, string_list paths,
                  int64_t timeout_ms, int64_t total_ms, struct map *suspects, struct error *error);

/* Adds those that an earlier run has left untried to `fresh`. */
void seeds_take_suspects(struct arena *arena, const struct campaign_folder *folder, string_list *fresh);

/* Copies an input of the corpus to the fuzzer's seeds, unless it is empty or the fuzzer has failed on it.
 * `inherited` has the crashes and hangs of earlier runs, which may have been fixed. */
bool seeds_offer(struct arena *arena, const struct campaign_folder *folder, const char *path,
                 const struct map *inherited, struct error *error);

bool seeds_exist(struct arena *arena, const struct campaign_folder *folder);

/* Adds SEEDS_OWN to the corpus, with a note, and returns its path there. NULL on an error. */
const char *seeds_add_own(struct arena *arena, const struct campaign_folder *folder, struct error *error);

#endif
