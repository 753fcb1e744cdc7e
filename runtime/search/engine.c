#include "engine.h"

#include "exchange.h"
#include "goals.h"
#include "pool.h"
#include "schedule.h"

#include <ucontext.h>

/* A changed input may take this many times as long as its base, and a little more. */
enum { MOST_SLOWDOWN = 8, EXTRA_NS = 500000 };

/* One that takes longer may get a second try with more time, and then a last with the whole limit. One part
 * in so many of the time goes to each. A run that has made a label true comes first. */
enum { SECOND_TRY_SLOWDOWN = 32, SECOND_TRY_SHARE = 20, NEW_HANG_SHARE = 40, ANY_HANG_SHARE = 200 };

static jmp_buf runner_context;

static void take_turn(jmp_buf from, jmp_buf to)
{
    if (_setjmp(from) == 0)
        _longjmp(to, 1);
}

uint64_t engine_now_ns(void)
{
    shared->now_ns = clock_ns();
    return shared->now_ns;
}

static uint32_t *count_of_crash(const struct run *run)
{
    if (run->outcome == OUTCOME_FAULTED)
        return &shared->goals[run->label].crash_counts[run->is_unconfirmed];
    uint32_t slot = (uint32_t)(run->signature * UINT64_C(0x9e3779b97f4a7c15) >> 40) % MOST_SIGNATURES;
    for (int tries = 0;
         tries < 8 && shared->crashes[slot].count > 0 && shared->crashes[slot].signature != run->signature;
         tries++)
        slot = (slot + 1) % MOST_SIGNATURES;
    shared->crashes[slot].signature = run->signature;
    return &shared->crashes[slot].count;
}

static uint64_t whole_limit_ns(void)
{
    return shared->control.settings.timeout_ms * 1000000;
}

/* Returns whether a label is true for the first time. A process that died without a word has crashed. */
static bool judge(struct run *run)
{
    run->outcome = run->outcome == OUTCOME_NONE ? OUTCOME_CRASHED : run->outcome;
    run->is_pending = false;
    struct verdict verdict = goals_judge(run);
    if (run->outcome == OUTCOME_FAULTED || run->outcome == OUTCOME_CRASHED) {
        /* The first input of a crash is kept, and then ever fewer: each may look different to a sanitizer. */
        if (is_power_of_four(++*count_of_crash(run)) || verdict.is_new_crash)
            exchange_send(FIND_CRASHES, run);
    } else if (run->outcome == OUTCOME_SLOW) {
        if (run->limit_ns >= whole_limit_ns())
            exchange_send(FIND_HANGS, run);
    } else if (verdict.covers && !run->is_known && run->outcome != OUTCOME_REJECTED) {
        exchange_send(run->outcome == OUTCOME_EXITED ? FIND_EXITS : FIND_COVERS, run);
    }
    return verdict.covers;
}

static bool run_once(const uint8_t *bytes, size_t size, uint64_t limit_ns, bool is_known)
{
    struct run *run = &shared->run;
    limit_ns = limit_ns < whole_limit_ns() ? limit_ns : whole_limit_ns();
    *run = (struct run){bytes, size, limit_ns, .is_pending = true, .is_known = is_known};
    shared->control.executions++;
    shared->control.is_in_engine = false;
    take_turn(shared->engine_context, runner_context);
    shared->control.is_in_engine = true;
    uint64_t start_ns = shared->now_ns;
    run->cost_ns = engine_now_ns() - start_ns;
    return judge(run);
}

static bool can_afford(uint64_t spent_ns, unsigned share)
{
    return shared->run.outcome == OUTCOME_SLOW && shared->run.limit_ns < whole_limit_ns() &&
           spent_ns * share <= shared->now_ns - shared->started_ns;
}

enum outcome engine_run(const uint8_t *bytes, size_t size)
{
    uint64_t limit_ns = EXTRA_NS + MOST_SLOWDOWN * shared->base->cost_ns;
    bool covers = run_once(bytes, size, limit_ns, false);
    if (!can_afford(shared->second_tries_ns, covers ? SECOND_TRY_SHARE / 2 : SECOND_TRY_SHARE))
        return shared->run.outcome;
    covers = run_once(bytes, size, limit_ns * SECOND_TRY_SLOWDOWN, false);
    shared->second_tries_ns += shared->run.cost_ns;
    if (can_afford(shared->last_tries_ns + whole_limit_ns() / 4, covers ? NEW_HANG_SHARE : ANY_HANG_SHARE)) {
        run_once(bytes, size, whole_limit_ns(), false);
        shared->last_tries_ns += shared->run.cost_ns;
    }
    return shared->run.outcome;
}

void engine_run_entry(const uint8_t *bytes, size_t size, bool is_known)
{
    engine_now_ns();
    if (shared->control.first_run_ms == 0)
        shared->control.first_run_ms = shared->now_ns / 1000000;
    run_once(bytes, size, whole_limit_ns(), is_known);
}

void engine_set_base(struct input *base)
{
    base->references++;
    pool_release(shared->base);
    shared->base = base;
}

static void work(void)
{
    shared->control.is_in_engine = true;
    if (shared->started_ns == 0) {
        shared->started_ns = engine_now_ns();
        shared->random = shared->control.settings.seed;
        exchange_skip_destructive();
    }
    if (shared->run.is_pending)
        judge(&shared->run);
    goals_unwatch_all();
    goals_forget();
    shared->has_context = true;
    for (;;)
        schedule_step();
}

void engine_prepare(void)
{
    shared->has_context = false;
}

void engine_next(void)
{
    if (shared->has_context) {
        take_turn(runner_context, shared->engine_context);
        return;
    }
    static ucontext_t start;
    getcontext(&start);
    start.uc_stack = (stack_t){.ss_sp = shared->engine_stack, .ss_size = sizeof shared->engine_stack};
    makecontext(&start, work, 0);
    if (_setjmp(runner_context) == 0)
        setcontext(&start);
}
