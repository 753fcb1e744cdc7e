/* Runs a program that has its own main on one input after another within one process, the worker. When the
 * program exits, faults or takes too long, its system calls are undone and its memory is put back, and it
 * starts again. At a call that cannot be undone, the worker ends and leaves the run without an outcome. */
#ifndef FINECOV_RUNTIME_RERUN_H
#define FINECOV_RUNTIME_RERUN_H

/* Returns once for each run, starting with the one in shared->run. The caller then goes on into the program.
 */
void rerun_program(void);

#endif
