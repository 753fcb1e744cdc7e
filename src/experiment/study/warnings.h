/* Reasons to distrust an experiment's figures, each as one line. */
#ifndef FINECOV_EXPERIMENT_STUDY_WARNINGS_H
#define FINECOV_EXPERIMENT_STUDY_WARNINGS_H

#include "experiment/study/study.h"

string_list warnings_list(const struct study *study);

/* Those of them that are about builds and trials that have failed. */
string_list warnings_of_failures(const struct study *study);

#endif
