/* What an experiment tells its user. */
#ifndef FINECOV_EXPERIMENT_STUDY_WRITEUP_H
#define FINECOV_EXPERIMENT_STUDY_WRITEUP_H

#include "experiment/study/study.h"

/* Writes report/, and prints its gist. */
bool writeup_report(const struct study *study, struct error *error);

/* Prints how far it has come, and what has failed. */
void writeup_status(const struct study *study);

#endif
