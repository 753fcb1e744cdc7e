/* Processes that outlive their parents. While they are adopted, they become our children, so that none can
 * slip away by leaving its group. */
#ifndef FINECOV_BASE_ORPHANS_H
#define FINECOV_BASE_ORPHANS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { MOST_LISTED_CHILDREN = 512 };

struct orphans {
    int list; /* the kernel's list of our children, or -1 */
    pid_t earlier[MOST_LISTED_CHILDREN];
    size_t earlier_count;
};

/* The children that we have already are never touched. */
void orphans_adopt(struct orphans *orphans);

/* All our children, or the first so many. Returns their number. */
size_t orphans_list(const struct orphans *orphans, pid_t children[MOST_LISTED_CHILDREN]);

/* Kills and reaps all later children, except those that `is_spared` picks. */
void orphans_kill(const struct orphans *orphans, bool (*is_spared)(const void *context, pid_t child),
                  const void *context);

/* Kills those that are left, and adopts no more. */
void orphans_release(struct orphans *orphans);

#endif
