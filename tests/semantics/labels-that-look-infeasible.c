/* Each function covers a label that a careless proof would call infeasible. */
#include <limits.h>
#include <setjmp.h>
#include <stdio.h>

static int global;
static jmp_buf back;

static void negate(int *p) { *p = -*p; }
static int negate_global(void) { global = -global; return 1; }

static int address_taken(int x) { if (x < 0) return 0; negate(&x); return x < 0; }
static int changed_by_call(void) { global = 1; return global > 0 && negate_global() && global < 0; }
static int changed_through_pointer(int *p, int *q) { return *p > 0 && (*q = -1) && *p < 0; }
static int wraps(unsigned x) { return x > 5 ? x + 1 == 0 : 0; }
static int narrows(int x) { signed char c = 0; if (x > 100) c = (signed char)x; return c < 0; }
static int small_counter(void) { signed char c = 0; int n = 0; while (n++ < 200) c++; return c < 0; }
static int assigned_in_decision(int a, int x) { return a && (x = 5) && x == 1; }
static int chosen_in_decision(int a, int x) { return a > 0 && (a > 0 ? 1 : x) == 7; }
static int falls_through(int x) { switch (x) { case -1: x *= 2; /* fall through */ case 1: return x < 0; } return 0; }
static int case_range(int x) { switch (x) { case 1 ... 5: return x == 4; default: return x == 9; } }

static int into_loop(int n)
{
    int i = -3;
    if (n > 0)
        goto inside;
    for (i = 0; i < 4; i++) {
    inside:
        n += i < 0;
    }
    return n;
}

static int back_past_guard(int x)
{
    int rounds = 0;
    if (x > 0) {
    again:
        rounds += x < 0;
    }
    if (x > 0) {
        x = -1;
        goto again;
    }
    return rounds;
}

static int by_table(int x)
{
    static void *const targets[] = {&&done, &&test};
    int unset;
    if (x < 0)
        goto *targets[1];
    unset = 1;
    if (x > 5)
    test:
        return x < 0 || unset > 0;
done:
    return 0;
}

static int by_longjmp(void)
{
    volatile int x = 1;
    if (setjmp(back))
        return x < 0;
    x = -1;
    longjmp(back, 1);
}

static int in_a_type(int n)
{
    if (n != 1)
        return 0;
    __typeof__(char[n++]) bytes;
    return sizeof bytes == 1 && n == 2;
}

static int in_a_header(int x)
{
    for (int i = 0; i < 2; i++)
        x = ({ if (x > 0) { x = -1; continue; } x - (x < 0); });
    return x;
}

int main(void)
{
    int cell = 1;
    printf("%d %d %d %d %d %d\n", address_taken(1), changed_by_call(), changed_through_pointer(&cell, &cell),
           wraps(UINT_MAX), narrows(200), small_counter());
    printf("%d %d %d %d %d\n", assigned_in_decision(0, 1), chosen_in_decision(0, 7), falls_through(-1), case_range(4),
           case_range(9));
    printf("%d %d %d %d %d %d\n", into_loop(1), back_past_guard(1), by_table(-1), by_longjmp(), in_a_type(1),
           in_a_header(1));
    return 0;
}
