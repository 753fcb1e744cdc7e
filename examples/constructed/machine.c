/* A constructed example: a state machine that a table drives, so that all its states share the same few
 * edges.
 *
 * Each right byte leads one state further, and any other leads back to the start. The last state has no
 * handler. FINECOV_VALUES makes each state new coverage, so the fuzzer can find the bytes one by one. */
#include "../../include/finecov.h"

#include <stddef.h>

enum { START = 0, LAST = 6 };

static const unsigned char next_state[LAST + 1][256] = {
    [0]['H'] = 1, [1]['i'] = 2, [2][7] = 3, [3]['k'] = 4, [4][0xe1] = 5, [5]['9'] = LAST,
};

static volatile int visits;
static volatile int *const counters[LAST + 1] = {&visits, &visits, &visits, &visits, &visits, &visits};

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    int state = START;
    for (size_t i = 0; i < size; i++) {
        state = next_state[state][data[i]];
        FINECOV_VALUES(state, START, LAST);
        ++*counters[state];
    }
    return 0;
}
