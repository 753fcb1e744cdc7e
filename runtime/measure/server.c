/* The fork server, which measure mode puts after measure.c. coverage/replay/runner.h describes the other
 * side.
 *
 * It starts once every file of the program has its record, and before the program's own constructors. Only
 * the process that `finecov cover` started itself offers to serve, and cover decides whether it may. */

extern int __finecov_fork(void) __asm__("__fork") __attribute__((weak));

enum { __finecov_socket = 197 };

static int __finecov_send(const void *bytes, long count)
{
    return __finecov_call(__finecov_write, __finecov_socket, (long)bytes, count, 0, 0) == count;
}

static char __finecov_receive(void)
{
    char order = 0;
    __finecov_call(__finecov_read, __finecov_socket, (long)&order, 1, 0, 0);
    return order;
}

/* PR_SET_PDEATHSIG, with SIGKILL. */
static void __finecov_die_with_parent(void)
{
    __finecov_call(__finecov_prctl, 1, 9, 0, 0, 0);
}

/* Each child is forked while cover is still busy with the last, and waits for its order itself. */
static int __finecov_await_input(void)
{
    __finecov_call(__finecov_setpgid, 0, 0, 0, 0, 0);
    __finecov_die_with_parent();
    if (!__finecov_receive())
        return 0;
    __finecov_call(__finecov_close, __finecov_socket, 0, 0, 0, 0);
    __finecov_call(__finecov_lseek, 0, 0, 0, 0, 0);
    return 1;
}

/* Returns only in a child. */
static void __finecov_fork_on_order(void)
{
    int child, status = 0;
    __finecov_die_with_parent();
    do {
        child = __finecov_fork();
        if (child == 0 && __finecov_await_input())
            return;
    } while (child > 0 && __finecov_send(&child, sizeof child) &&
             __finecov_call(__finecov_wait4, child, (long)&status, 0, 0, 0) == child &&
             __finecov_send(&status, sizeof status));
    __finecov_call(__finecov_exit_group, 0, 0, 0, 0, 0);
}

static void __finecov_serve(void)
{
    char *digits = __finecov_variable("FINECOV_SERVER="), *at;
    unsigned long long address = (unsigned long)__finecov_name;
    long parent = 0;
    for (at = digits; at && *at >= '0' && *at <= '9' && parent < 100000000; at++)
        parent = parent * 10 + (*at - '0');
    if (!digits || !&__finecov_fork || parent != __finecov_call(__finecov_getppid, 0, 0, 0, 0, 0) ||
        !__finecov_send(&address, sizeof address) || __finecov_receive() != 'y')
        return;
    *digits = 0;
    __finecov_fork_on_order();
}

/* Our own mains for a harness define this, and call it once the harness has initialised itself. */
extern void (*__finecov_late_server)(void) __asm__("__finecov_late_server") __attribute__((weak));

__attribute__((constructor(91))) static void __finecov_serve_soon(void)
{
    if (&__finecov_late_server)
        __finecov_late_server = __finecov_serve;
    else
        __finecov_serve();
}
