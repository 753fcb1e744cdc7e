/* Text files that are built into the programs, so that an installation needs no data files. */
#ifndef FINECOV_BASE_EMBEDDED_H
#define FINECOV_BASE_EMBEDDED_H

extern const char embedded_measure[]; /* runtime/measure.c */

#endif
