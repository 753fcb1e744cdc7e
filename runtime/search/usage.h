/* What this process has taken from the system. */
#ifndef FINECOV_RUNTIME_USAGE_H
#define FINECOV_RUNTIME_USAGE_H

#include <stddef.h>

struct usage {
    unsigned long own_mib; /* in memory, and not shared */
    unsigned long thread_count;
    int free_descriptor;
};

struct usage usage_read(void);

/* The lowest, or INT_MAX if there is none. */
int usage_free_descriptor(void);

/* Reads as much of a file of /proc as fits, as a string. Returns its length. */
size_t usage_read_file(const char *path, char *text, size_t room);

#endif
