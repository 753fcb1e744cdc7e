/* What the parts of triage share: running an input, and making a bug of a fault. */
#ifndef FINECOV_FUZZ_BUGS_SIGHTING_H
#define FINECOV_FUZZ_BUGS_SIGHTING_H

#include "fuzz/bugs/triage.h"

/* An input on one build. */
struct sighting {
    enum build_kind build;
    struct text input; /* its arena takes all else that the runs leave */
    struct attempt attempt;
};

/* Sets up the attempt. False if there is no such build. */
bool sighting_start(struct triage *triage, enum build_kind build, struct sighting *sighting);

/* Once. A run that the deadline cuts short shows no fault. */
bool sighting_run(struct triage *triage, struct sighting *sighting, struct error *error);

/* Again if need be: without a sanitizer, a fault in memory crashes or not as the addresses fall. */
bool sighting_try(struct triage *triage, struct sighting *sighting, struct error *error);

/* Sets it up with the bug's input and its earlier inputs. False if no build detects what the bug needs. */
bool sighting_of_bug(struct triage *triage, const struct bug *bug, struct sighting *sighting);

uint64_t sighting_identity(const struct triage *triage, const struct sighting *sighting,
                           const struct fault *fault);

/* The first fault of the attempt with this identity, or NULL. */
const struct fault *sighting_find(const struct triage *triage, const struct sighting *sighting,
                                  uint64_t identity);

/* Where the bug of this identity is, or would be. */
struct bug **sighting_slot(struct triage *triage, uint64_t identity);

/* Counts one of its faults for its bug, which may be new. `is_crash` says that the fault explains a crash. */
bool sighting_count(struct triage *triage, const struct sighting *sighting, const struct fault *fault,
                    bool is_crash, struct triage_result *result, struct error *error);

/* Makes the sighting the one that stands for the bug, and saves the bug. */
bool sighting_adopt(struct triage *triage, const struct sighting *sighting, const struct fault *fault,
                    struct bug *bug, struct error *error);

/* Those under which this build shows a bug or does not. */
const char *sighting_settings(const struct triage *triage, const struct sighting *sighting);

#endif
