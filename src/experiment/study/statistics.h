/* Statistics for a few trials, which assume no distribution. No sample may be empty. */
#ifndef FINECOV_EXPERIMENT_STUDY_STATISTICS_H
#define FINECOV_EXPERIMENT_STUDY_STATISTICS_H

#include "base/list.h"

typedef LIST(double) number_sample;

#define SIGNIFICANCE 0.05

struct description {
    double least, mean, most, median;
    /* The narrowest pair of values that holds the true median with 95% confidence. With fewer than six, none
     * does, and it is the whole range with a lower confidence. */
    double low, high, confidence;
};

struct description statistics_describe(number_sample sample);

/* Vargha and Delaney's A12: how often a value of the first exceeds one of the second. A tie counts half. */
double statistics_a12(number_sample first, number_sample second);

/* The two-sided p of the Mann-Whitney U test. It is exact, with ties too, for up to 60 values in all. Beyond,
 * it is from the normal distribution, with corrections for ties and continuity. */
double statistics_mann_whitney(number_sample first, number_sample second);

/* The least p that samples of these sizes can give. */
double statistics_least_p(size_t first_count, size_t second_count);

/* Holm's correction, in place. */
void statistics_holm(number_sample p_values);

struct wait {
    double time;
    bool is_censored; /* the trial ended then, and the event had not come */
};

typedef LIST(struct wait) wait_list;

/* From the Kaplan-Meier curve. */
struct survival {
    double median; /* when it first falls to a half; INFINITY if it never does */
    double mean;   /* its area up to the horizon, which is a lower bound if any wait is censored */
};

/* Sorts the waits. */
struct survival statistics_survival(wait_list waits, double horizon);

#endif
