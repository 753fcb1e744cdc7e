/* Labels of your own, for finecov. Copy this file into your project; it is under the MIT licence.
 *
 *     FINECOV_LABEL(used == capacity && flags & LAST);
 *     FINECOV_VALUES(parser->state, START, DONE);
 *
 * The first gives the fuzzer new coverage when the predicate is true here. The second gives it for each value
 * of an integer expression from `low` to `high`, which are constants, for up to 1024 values.
 *
 * A compiler checks the arguments, and makes no code for them. finecov-cc finds them by the strings below,
 * and evaluates them unless they have side effects or floating values. */
#ifndef FINECOV_H
#define FINECOV_H

#define FINECOV_LABEL(predicate) ((void)sizeof("finecov label"[!(predicate)]))

#ifdef __cplusplus
#define FINECOV_VALUES(expression, low, high) ((void)sizeof(static_cast<int>(expression)))
#else
#define FINECOV_VALUES(expression, low, high) \
    ((void)sizeof("finecov values"[(int)(expression) ^ (int)(low) ^ (int)(high)]))
#endif

#endif
