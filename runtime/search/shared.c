#include "shared.h"

#include "stop.h"

#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

_Static_assert(sizeof(struct shared) <= SEARCH_STATE_BYTES, "the state must fit its file");

void shared_attach(void)
{
    heap_prepare();
    if (sysconf(_SC_PAGESIZE) != 4096)
        stop_for_failure("the search needs pages of 4 KiB\n  use a kernel that has them");
    if (mmap(shared, SEARCH_STATE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED_NOREPLACE,
             SEARCH_DESCRIPTOR, 0) != shared)
        stop_for_failure(
            "the program cannot map the state of the search\n"
            "  start it without a wrapper that closes descriptors, and with `ulimit -v unlimited`");
    close(SEARCH_DESCRIPTOR);
    madvise(shared, SEARCH_STATE_BYTES, MADV_DONTDUMP);
    shared->control.is_attached = true;
}

uint64_t clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
