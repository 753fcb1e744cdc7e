/* What campaigns and searches both say of their folder at the end. */
#ifndef FINECOV_FUZZ_OUTPUT_SUMMARY_H
#define FINECOV_FUZZ_OUTPUT_SUMMARY_H

#include "coverage/advice/advice.h"
#include "fuzz/bugs/bug.h"
#include "fuzz/output/folder.h"

/* Adds the numbers of inputs, the labels and the bugs to the object. */
void campaign_summary_add(struct arena *arena, const struct campaign_folder *folder,
                          const struct coverage *coverage, const struct bugs *bugs, json_t *summary);

/* Writes summary.json, bugs.sarif and the pages. */
bool campaign_summary_write(struct arena *arena, const struct campaign_folder *folder,
                            const struct advice *advice, const struct bugs *bugs, const json_t *summary,
                            struct error *error);

/* The last lines on standard output, from that object. */
void campaign_summary_print(struct arena *arena, const struct campaign_folder *folder, const json_t *summary);

#endif
