#include "rerun.h"

#include "engine.h"
#include "input_file.h"
#include "limit.h"
#include "run.h"
#include "snapshot.h"
#include "undo.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

/* With more of either, a process for each input is quicker. */
enum { MOST_RESTORED_BYTES = 4 << 20, MOST_CALLS = 512 };

/* The pages of small blocks are given back when a worker ends. Its first run has to fault them in. */
enum { LIFE_NS = 1000000000, FIRST_RUN_EXTRA_NS = 10000000 };

struct worker {
    jmp_buf start, after_run;
    volatile bool is_running;
    uintptr_t stack_start;
    uint64_t end_ns, extra_ns;
    sigset_t mask;
    ucontext_t context;
    char stack[64 << 10]; /* between runs, while the program's is put back */
};

static struct worker *const worker = HEAP_SPARE(SPARE_WORKER);

static _Noreturn void end_run(void)
{
    worker->is_running = false;
    _longjmp(worker->after_run, 1);
}

static void leave(void)
{
    if (worker->is_running && !calls_stop_watching())
        end_run();
}

static void end_at_limit(void)
{
    if (worker->is_running)
        run_end(OUTCOME_SLOW);
}

static bool handle_call(struct call *call)
{
    if (call->number == SYS_exit_group) {
        run_set_outcome(OUTCOME_COMPLETED);
        calls_stop_watching();
        end_run();
    }
    if (call->count > MOST_CALLS || !undo_make_call(call)) {
        undo_new_files();
        _exit(0);
    }
    return true;
}

/* A program that reads what it never wrote then finds zeros, as in a new process. Linux keeps at least 128
 * MiB below the stack free of other mappings. */
static void clear_stack(void)
{
    enum { KEPT_BYTES = 32 << 10, MOST_BYTES = 64 << 20 };
    char *kept = (char *)(worker->stack_start / PAGE_BYTES * PAGE_BYTES - KEPT_BYTES);
    memset(kept, 0, worker->stack_start - (uintptr_t)kept);
    madvise(kept - MOST_BYTES, MOST_BYTES, MADV_DONTNEED);
}

/* A run that ends within a handler of the program's leaves that handler's signals blocked. */
static void put_back(void)
{
    undo_calls();
    clear_stack();
    heap_clear_large();
    snapshot_restore();
    sigprocmask(SIG_SETMASK, &worker->mask, NULL);
}

static void work(void)
{
    if (!snapshot_take(MOST_RESTORED_BYTES, worker->stack_start))
        _exit(0);
    worker->end_ns = engine_now_ns() + LIFE_NS;
    worker->extra_ns = FIRST_RUN_EXTRA_NS;
    if (_setjmp(worker->after_run) != 0) {
        if (shared->now_ns > worker->end_ns || undo_has_left_file())
            _exit(0);
        put_back();
        worker->extra_ns = 0;
        engine_next();
    }
    input_file_write();
    input_file_open();
    limit_start(shared->run.limit_ns + worker->extra_ns, true);
    worker->is_running = true;
    calls_watch();
    _longjmp(worker->start, 1);
}

void rerun_program(void)
{
    enum { MOST_FRAME_BYTES = 1024 };
    run_take_charge(leave);
    limit_prepare(end_at_limit);
    if (!undo_prepare() || !calls_prepare(handle_call))
        _exit(0);
    sigprocmask(SIG_BLOCK, NULL, &worker->mask);
    worker->stack_start = (uintptr_t)__builtin_frame_address(0) - MOST_FRAME_BYTES;
    getcontext(&worker->context);
    worker->context.uc_stack = (stack_t){.ss_sp = worker->stack, .ss_size = sizeof worker->stack};
    makecontext(&worker->context, work, 0);
    if (_setjmp(worker->start) == 0)
        setcontext(&worker->context);
}
