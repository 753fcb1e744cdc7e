/* Writes a C program whose functions are made of seeded random guards, assignments, loops and jumps over a
 * few locals, and runs each on many values. Overflow is left in on purpose. Usage: generate_guards SEED COUNT
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define PICK(array) (array)[next() % (sizeof(array) / sizeof *(array))]

enum { LABELS = 2, VARIABLES = 4 };

static uint64_t state;
static unsigned labels_placed;

static unsigned next(void)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(state >> 33);
}

static char variable(void)
{
    return (char)('a' + next() % VARIABLES);
}

static const char *constant(void)
{
    static const char *const constants[] = {"0",  "0",   "1",   "1",          "2",         "3",
                                            "4",  "7",   "-1",  "-2",         "8",         "2u",
                                            "5L", "127", "255", "2147483647", "0x40000000"};
    return PICK(constants);
}

static void test(unsigned depth);

static void value(unsigned depth)
{
    static const char *const operators[] = {"+", "+", "-", "-", "*", "&", "|", "^"};
    static const char *const safe[] = {"/ 2", "/ -3", "% 4", "% 3u", ">> 1", "<< 2", "& 7"};
    static const char *const prefixes[] = {"-",          "~",      "(signed char)", "(unsigned char)",
                                           "(unsigned)", "(long)", "(_Bool)"};
    static const char *const reads[] = {"m.x", "m.field", "m.y", "change()", "bounded(a)"};
    unsigned kind = next() % (depth == 0 ? 10 : 17);
    fputs("(", stdout);
    if (kind < 7) {
        putchar(variable());
    } else if (kind < 10) {
        fputs(kind == 9 ? PICK(reads) : constant(), stdout);
    } else if (kind < 13) {
        value(depth - 1);
        fputs(PICK(operators), stdout);
        value(depth - 1);
    } else if (kind < 15) {
        fputs(kind == 13 ? PICK(prefixes) : "", stdout);
        value(depth - 1);
        fputs(kind == 14 ? PICK(safe) : "", stdout);
    } else {
        test(depth - 1);
        for (int arm = 0; arm < 2 && kind == 16; arm++) {
            fputs(arm ? " : " : " ? ", stdout);
            value(depth - 1);
        }
    }
    fputs(")", stdout);
}

static void comparison(unsigned depth)
{
    static const char *const operators[] = {" < ", " <= ", " > ", " >= ", " == ", " != "};
    value(next() % 3 ? 0 : depth);
    fputs(PICK(operators), stdout);
    if (next() % 2)
        fputs(constant(), stdout);
    else
        value(0);
}

static void test(unsigned depth)
{
    if (depth == 0 || next() % 2) {
        comparison(depth);
        return;
    }
    fputs(next() % 4 ? "(" : "!(", stdout);
    test(depth - 1);
    fputs(next() % 2 ? " && " : " || ", stdout);
    test(depth - 1);
    fputs(")", stdout);
}

/* Stores stand only where nothing is unordered with them. */
static void test_with_stores(void)
{
    static const char *const stores[] = {"++ < 4", "-- > 0", " >>= 1", " &= 3", " = m.y"};
    test(2);
    if (next() % 4)
        return;
    fputs(next() % 2 ? " && " : " || ", stdout);
    printf("(%c", variable());
    printf("%s)", PICK(stores));
    fputs(next() % 2 ? " && " : " || ", stdout);
    test(1);
}

static void statement(unsigned depth, int is_in_loop);

static void block(unsigned depth, int is_in_loop)
{
    puts("{");
    if (next() % 6 == 0) {
        printf("static int kept; kept = %c; ", variable());
        printf("%s %c = kept;\n", next() % 2 ? "int" : "signed char", variable());
    }
    for (unsigned count = 1 + next() % 3; count > 0; count--)
        statement(depth, is_in_loop);
    puts("}");
}

static void loop(unsigned depth)
{
    static const char *const steps[] = {"++", "++", "--", " += 2", " -= 3", " *= 2"};
    char counter = variable();
    unsigned kind = next() % 3;
    if (kind == 0) {
        printf("for (%c = %s; fuel-- > 0 && %c ", counter, constant(), counter);
        fputs(next() % 2 ? "< " : ">= ", stdout);
        value(0);
        printf("; %c%s)", counter, PICK(steps));
    } else if (kind == 1) {
        fputs("while (fuel-- > 0 && (", stdout);
        test_with_stores();
        fputs("))", stdout);
    } else {
        fputs("do", stdout);
    }
    block(depth, 1);
    if (kind == 2)
        printf("while (fuel-- > 0 && ++%c < %s);\n", counter, constant());
}

static void choice(unsigned depth, int is_in_loop)
{
    fputs("switch (", stdout);
    value(1);
    puts(") {");
    static const char *const cases[] = {
        "case 0:", "case 1: case -1:", "default:", "case 3 ... 5:", "case 2:"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (next() % 3 == 0)
            continue;
        puts(cases[i]);
        statement(depth, is_in_loop);
        puts(next() % 3 ? "break;" : "");
    }
    puts("}");
}

static void statement(unsigned depth, int is_in_loop)
{
    static const char *const stores[] = {" = ", " = ", " = ", " += ", " -= ", " &= ", " *= "};
    if (labels_placed < LABELS && next() % 8 == 0)
        printf("label%u:\n", labels_placed++);
    unsigned kind = next() % (depth == 0 ? 6 : 12);
    if (kind < 4) {
        putchar(variable());
        fputs(PICK(stores), stdout);
        value(2);
        puts(";");
    } else if (kind < 9) {
        fputs("if (", stdout);
        test_with_stores();
        fputs(") ", stdout);
        if (kind == 4)
            printf("{ if (fuel-- > 0) goto label%u; }\n", next() % LABELS);
        else if (kind == 5)
            puts(!is_in_loop ? "return;" : next() % 2 ? "break;" : "continue;");
        else
            block(depth - 1, is_in_loop);
        if (kind == 8) {
            fputs("else", stdout);
            block(depth - 1, is_in_loop);
        }
    } else if (kind < 11) {
        loop(depth - 1);
    } else {
        choice(depth - 1, is_in_loop);
    }
}

static void function(unsigned number)
{
    static const char *const types[] = {"int",           "int",   "int",   "unsigned",     "long",
                                        "unsigned char", "short", "_Bool", "unsigned long"};
    printf("static void f%u(", number);
    for (int i = 0; i < VARIABLES; i++)
        printf("%s%s %c", i ? ", " : "", PICK(types), 'a' + i);
    puts(") {");
    labels_placed = 0;
    for (int i = 0; i < 3; i++)
        statement(3, 0);
    while (labels_placed < LABELS)
        printf("label%u:\n", labels_placed++);
    puts("sink = (a > 1) + (b < 0) + (c == d);\n}");
}

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    state = strtoul(words[1], NULL, 10);
    unsigned functions = (unsigned)strtoul(words[2], NULL, 10);
    puts("#include <limits.h>\n#include <stdlib.h>\n"
         "static int fuel;\nstatic volatile int sink;\nstatic struct { int x, field : 3; unsigned char y; } "
         "m;\n"
         "static long pick(void) {\n"
         "    static const long edges[] = {INT_MIN, INT_MAX, INT_MAX - 1, LONG_MIN, LONG_MAX, 127, 128, 255, "
         "1 << 30};\n"
         "    return rand() % 4 ? rand() % 13 - 4 : edges[rand() % 9];\n}\n"
         "static int change(void) { m.x = pick(); m.y = pick(); return m.field = pick(); }\n"
         "static int bounded(long x) { if (x < -1) return 3; return x > 7 ? 0 : x; }");
    for (unsigned i = 0; i < functions; i++)
        function(i);
    puts("int main(void) {\n    for (int round = 0; round < 5000; round++) {");
    for (unsigned i = 0; i < functions; i++)
        printf("        fuel = 24, change(), f%u(pick(), pick(), pick(), pick());\n", i);
    puts("    }\n}");
    return 0;
}
