/* A campaign's output folder. docs/reference.md describes its layout. */
#ifndef FINECOV_FUZZ_OUTPUT_FOLDER_H
#define FINECOV_FUZZ_OUTPUT_FOLDER_H

#include "fuzz/fuzzers/fuzzer.h"

/* The inputs that a folder has had in this run, in the order in which they came. It only grows, so that each
 * reader can remember how far it has got. Some may have been removed since. */
struct inventory {
    struct arena *arena;
    string_list paths[FINDING_COUNT];
};

/* All paths but `name` are absolute. */
struct campaign_folder {
    const char *name; /* as the user gave it */
    const char *path;
    const char *findings[FINDING_COUNT]; /* corpus/, crashes/ and hangs/ */
    const char *coverage;
    const char *work;       /* holds the next six. Nothing in it is needed once a run has ended */
    const char *build_work; /* that, or the folder that holds the builds in its place */
    const char *builds, *rounds, *scratch;
    const char *seeds;           /* copies of those in corpus/ that are fit to start a fuzzer */
    const char *run_folders;     /* holds the folder in which C files run */
    const char *found;           /* where the search leaves its finds */
    const char *extension;       /* of the inputs' names, with its dot; or "" */
    struct inventory *inventory; /* NULL until it is taken */
    int lock, work_lock;
};

/* Creates what is missing, and keeps other campaigns out until it is closed. Refuses a folder that holds
 * something else. `shared_builds` is NULL, or takes the place of work/ for the builds. */
bool campaign_folder_open(struct arena *arena, const char *path, const char *shared_builds,
                          struct campaign_folder *folder, struct error *error);
void campaign_folder_close(struct campaign_folder *folder);

bool campaign_folder_is_one(struct arena *arena, const char *path);

/* Keeps what the fuzzers and the search of a killed campaign had found, and clears what only that run needed.
 */
bool campaign_folder_recover(struct arena *arena, const struct campaign_folder *folder, struct error *error);

/* Lists the inputs. From now on, each one that is kept is added. */
bool campaign_folder_take_inventory(struct arena *arena, struct campaign_folder *folder, struct error *error);

/* That of an input with these contents. */
const char *campaign_folder_name(struct arena *arena, const struct campaign_folder *folder,
                                 const struct text *contents);

/* For a program that takes a file, and may go by its name. The extension is the chosen one unless that is
 * NULL, or else the usual one of the corpus, or of the seeds. */
void campaign_folder_choose_extension(struct arena *arena, struct campaign_folder *folder, const char *chosen,
                                      string_list seeds);

/* Where a round's instances work. The name tells a later recovery which fuzzer that was. */
const char *campaign_folder_of_round(struct arena *arena, const struct campaign_folder *folder,
                                     const struct fuzzer *fuzzer, size_t number);

struct kept {
    const char *name;
    const char *path; /* of the copy, if it is new; else NULL */
    bool was_seed;    /* a crash or a hang that has now been taken from the seeds */
};

/* Copies the file under a name made from its contents, so that each is kept once. A find keeps its time, and
 * may have gone. */
bool campaign_folder_keep(struct arena *arena, const struct campaign_folder *folder, enum finding finding,
                          const char *path, bool is_find, struct kept *kept, struct error *error);

/* Whether the plain fuzzer has had its turn on this corpus. */
bool campaign_folder_is_mature(struct arena *arena, const struct campaign_folder *folder);
void campaign_folder_set_mature(struct arena *arena, const struct campaign_folder *folder);

/* Fails while there is still room for a report. */
bool campaign_folder_check_room(const struct campaign_folder *folder, struct error *error);

#endif
