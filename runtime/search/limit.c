#include "limit.h"

#include "heap.h"

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Ticks do not pile up while the worker waits for a core. A run's own timer has to allow for that. */
enum { TICK_NS = 1000000, EXTRA_NS = 10000000, SECOND_NS = 1000000000 };

struct limit {
    void (*expire)(void);
    int timer;
    volatile bool is_ticking;
    volatile int64_t left_ns;
};

static struct limit *const limit = HEAP_SPARE(SPARE_LIMIT);

static void set_timer(int64_t first_ns, long interval_ns)
{
    syscall(SYS_timer_settime, limit->timer, 0,
            &(struct itimerspec){{0, interval_ns}, {first_ns / SECOND_NS, first_ns % SECOND_NS}}, NULL);
}

/* The first tick may come at once. */
static void count_tick(int number)
{
    (void)number;
    if (!limit->is_ticking || limit->left_ns <= 0)
        limit->expire();
    limit->left_ns -= TICK_NS;
}

/* The calls are made directly, since old versions of glibc have them in librt. */
void limit_prepare(void (*expire)(void))
{
    int number = LIMIT_SIGNAL;
    *limit = (struct limit){.expire = expire};
    sigaction(number,
              &(struct sigaction){.sa_handler = count_tick, .sa_flags = SA_RESTART | SA_NODEFER | SA_ONSTACK},
              NULL);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = number, ._sigev_un._tid = getpid()};
    syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &limit->timer);
}

void limit_start(uint64_t limit_ns, bool is_without_calls)
{
    limit->left_ns = (int64_t)limit_ns;
    if (!is_without_calls) {
        limit_allow_calls();
    } else if (!limit->is_ticking) {
        set_timer(TICK_NS, TICK_NS);
        limit->is_ticking = true;
    }
}

void limit_allow_calls(void)
{
    set_timer(limit->left_ns + TICK_NS + EXTRA_NS, 0);
    limit->is_ticking = false;
}
