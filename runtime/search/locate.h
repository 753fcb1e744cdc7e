/* Finding the last byte that a label's distance depends on. A parser has usually just read it when it gets to
 * the label. This takes a few runs even for an input that is too long to probe. */
#ifndef FINECOV_RUNTIME_LOCATE_H
#define FINECOV_RUNTIME_LOCATE_H

#include <stdint.h>

/* For a label that shared->base holds. It then tries to replace an operand there. */
void locate(uint32_t label);

#endif
