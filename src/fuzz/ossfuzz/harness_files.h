/* What OSS-Fuzz keeps beside a harness NAME: NAME_seed_corpus.zip, NAME.dict and NAME.options. */
#ifndef FINECOV_FUZZ_OSSFUZZ_HARNESS_FILES_H
#define FINECOV_FUZZ_OSSFUZZ_HARNESS_FILES_H

#include "fuzz/campaign/campaign.h"

/* Adds them to the campaign. Options for the sanitizers go into our environment. */
bool harness_files_apply(struct arena *arena, const char *harness, struct campaign *campaign,
                         struct error *error);

#endif
