/* A user's predicate is not evaluated where it would trap, overflow, write or raise a flag. */
#include "../../include/finecov.h"

#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
/* flags: -lm -w */

struct item {
    struct item *next;
    int cells[3];
};

static int cells[3], one[1];
static struct item items[2];

static int visit(struct item *item, const char *name, int a, int b, double d)
{
    int count = 0;
    FINECOV_LABEL(item->next->cells[a] == 0);
    FINECOV_LABEL(a / b + a % b == 1 || -a == 2);
    FINECOV_LABEL(a<0 ? a * b > 1 : a - b>(a << b) + (a >> b));
    FINECOV_LABEL(strlen(name) > 1 || *name || (name + 1)[0]);
    FINECOV_VALUES(a + 1, -1, 2);
    FINECOV_LABEL(*(cells + a) || (items - b)->next || one[a] || (&cells[b])[0]);
    FINECOV_LABEL(((struct item *)0)->next);
    FINECOV_LABEL(atoi("99999999999999999999") == 3);
    FINECOV_LABEL(count++);
    FINECOV_LABEL(d / 3 > 1);
    return a ? FINECOV_LABEL(b), count : count;
}

int main(void)
{
    static volatile int values[] = {0, 1, -1, 3, 31, 32, INT_MAX, INT_MIN};
    struct item last = {0}, first = {&last, {0}}, *items[] = {0, &last, &first};
    int sum = errno = 0;
    for (int i = 0; i < 8 * 8 * 3; i++)
        sum += visit(items[i % 3], i % 5 ? "a" : NULL, values[i / 3 % 8], values[i / 24], 1);
    printf("%d %d %d\n", errno, sum, fetestexcept(FE_ALL_EXCEPT));
    return 0;
}
