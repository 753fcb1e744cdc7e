/* Whether forking a process for each input is as good as starting it. */
#ifndef FINECOV_COVERAGE_REPLAY_FORKING_H
#define FINECOV_COVERAGE_REPLAY_FORKING_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The process waits in a constructor that lies at `address`, and `socket` is the descriptor that we gave it.
 */
bool forking_is_safe(pid_t process, const char *program, uint64_t address, int socket);

#endif
