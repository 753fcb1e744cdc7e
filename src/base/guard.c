#include "base/guard.h"

#include "base/file.h"
#include "base/process.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { STACK_BYTES = 256 << 20, SIGNAL_STACK_BYTES = 64 << 10, MOST_MINUTES = 30 };

static sem_t ended;
static volatile sig_atomic_t fatal_signal;

static void note_crash(int number)
{
    fatal_signal = number;
    sem_post(&ended);
    for (;;)
        pause();
}

static void handle_crashes(void (*handler)(int))
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
}

static void *work_in_thread(void *argument)
{
    static char signal_stack[SIGNAL_STACK_BYTES];
    const struct guarded *guarded = argument;
    stack_t before;
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, &before);
    guarded->work(guarded->context);
    sigaltstack(&before, NULL);
    sem_post(&ended);
    return NULL;
}

static bool ends_in_time(void)
{
    for (int seconds = 0; seconds < MOST_MINUTES * 60 && !interrupt_is_pending(); seconds++) {
        struct timespec end;
        clock_gettime(CLOCK_REALTIME, &end);
        end.tv_sec++;
        if (sem_timedwait(&ended, &end) == 0)
            return true;
    }
    return false;
}

static bool run(struct guarded *guarded, struct error *error)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int cause = pthread_create(&thread, &attributes, work_in_thread, guarded);
    pthread_attr_destroy(&attributes);
    if (cause != 0)
        return FAIL(error, "cannot start the parser: %s\nraise `ulimit -v` and `ulimit -u`", strerror(cause));
    if (!ends_in_time())
        return FAIL(error, "labelling %s takes more than %d minutes\nsplit it, or set FINECOV_PRUNE=0",
                    guarded->subject, MOST_MINUTES);
    if (fatal_signal)
        return FAIL(
            error,
            "the parser fails on %s (%s), most likely because it nests too deeply\n"
            "split its longest chain of statements or operators; if it has none, this is a bug in finecov",
            guarded->subject, strsignal(fatal_signal));
    pthread_join(thread, NULL);
    return true;
}

/* The other thread may hold any lock, so little more is safe after a failure. */
void guard_run(struct guarded guarded)
{
    struct error error;
    sem_init(&ended, 0, 0);
    handle_crashes(note_crash);
    bool has_returned = run(&guarded, &error);
    if (has_returned) {
        handle_crashes(SIG_DFL);
        sem_destroy(&ended);
        return;
    }
    if (guarded.folder)
        folder_remove(guarded.folder);
    interrupt_deliver();
    _exit((int)error_report(&error, "finecov"));
}
