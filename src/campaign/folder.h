/* A campaign's output folder. docs/fuzzing.md describes its layout. */
#ifndef FINECOV_CAMPAIGN_FOLDER_H
#define FINECOV_CAMPAIGN_FOLDER_H

#include "fuzzers/fuzzer.h"

struct campaign_folder {
    const char *path;
    const char *findings[FINDING_COUNT]; /* corpus/, crashes/ and hangs/ */
    const char *work;                    /* programs, logs and the fuzzer's own files */
    bool is_new;
    int lock;
};

/* Whether the path is free, an empty folder, or an earlier campaign. Changes nothing. */
bool campaign_folder_check(struct arena *arena, const char *path, struct error *error);

/* Creates what is missing, and keeps other campaigns out until it is closed. */
bool campaign_folder_open(struct arena *arena, const char *path, struct campaign_folder *folder,
                          struct error *error);
void campaign_folder_close(struct campaign_folder *folder);

/* Copies the files under names made from their contents, so that each is kept once. */
bool campaign_folder_keep(const struct campaign_folder *folder, enum finding finding, string_list files,
                          struct error *error);

#endif
