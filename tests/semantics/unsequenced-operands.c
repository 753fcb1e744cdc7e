/* Where C leaves the order of evaluation open, the compiler's choice stays what it was. */
#include <stdio.h>

static int g, cells[8], *at;
static int bump(void) { return ++g; }
static int move(void) { at++; return 3; }
static int pair(int a, int b) { return a * 100 + b; }

#define SHOW(e) (g = 1, at = cells, cells[0] = 5, cells[1] = 7, cells[2] = cells[3] = 0, value = (e), \
                 printf("%d: %d %d %d %d %d\n", __LINE__, value, cells[0], cells[1], cells[2], cells[3]))

int main(int argc, char **argv)
{
    int value;
    SHOW(g + bump());
    SHOW(bump() + g);
    SHOW(g - bump());
    SHOW(g < bump());
    SHOW(g == bump());
    SHOW(-bump() + bump() * 10);
    SHOW(bump() * 8 | (g + argc));
    SHOW((g + argc) | bump() << 4);
    SHOW(g ^ (bump() > 1 && argc));
    SHOW(*at + move());
    SHOW(at[move() - 2]);
    SHOW(pair(g, bump()));
    SHOW(pair(bump(), g));
    SHOW(pair(g + argc, bump() + argc));
    SHOW(pair(bump() - argc, g * 2));
    SHOW(g += bump());
    SHOW(*at += move());
    SHOW(cells[g] = bump());
    SHOW(cells[g] = bump() + argc);
    SHOW(cells[g + argc] = bump() == 2);
    SHOW(cells[g] = bump() + 0);
    SHOW(cells[g] = 1 * bump());
    SHOW(cells[g] += bump());
    SHOW(cells[bump()] = g);
    SHOW(cells[bump()] += g);
    SHOW(cells[bump()] += bump());
    SHOW(((int[]){ g, bump(), g })[argc - 1] * 10);
    SHOW(cells[0] - (cells[1] = argc + 2) * g);
    SHOW(cells[argc + 1] + (g += 2));
    SHOW(pair(({ g; }), ({ cells[0]; })));
    return 0;
}
