/* Writes a C program with seeded random expressions, one on each line. Built plainly, it evaluates them on
 * the input that stdin seeds. Built with -DORACLE, it also evaluates the real mutants, and prints "LINE
 * VARIANT yes|no" for whether each gives another value. Usage: generate_mutants SEED COUNT */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PICK(array) (array)[next() % (sizeof(array) / sizeof *(array))]

static const char preamble[] =
    "#include <limits.h>\n#include <math.h>\n#include <setjmp.h>\n#include <signal.h>\n#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "static struct state { int i, j, cells[2]; unsigned u; long l; unsigned long ul; short s; signed char "
    "sc;\n"
    "    unsigned char uc; _Bool b; int field : 5; unsigned bits : 3; __int128 w; float f; double d; long "
    "double ld;\n"
    "} v, start;\n"
    "static sigjmp_buf trap;\nstatic volatile __int128 result;\n"
    "static void on_trap(int number) { siglongjmp(trap, number); }\n"
    "static long pick(void) { static const long edges[] = {0, 0, 1, 1, -1, -1, 2, 2, -2, 3, 4, 16, 128, "
    "-128, 255,\n"
    "    INT_MIN, INT_MAX, LONG_MIN, LONG_MAX}; return edges[rand() % 19]; }\n"
    "static double real(void) { static const double edges[] = {0, -0.0, 1, -1, 2, 0.5, -5e-324, NAN, -NAN,\n"
    "    -INFINITY}; return edges[rand() % 10]; }\n"
    "#define TRAPS(e) (v = start, sigsetjmp(trap, 1) ? 1 : (result = (e), 0))\n"
    "#define LOCALS int i = start.i, k = 0; unsigned u = start.u; short s = start.s; long l = start.l;\n"
    "#ifdef ORACLE\n"
    /* A compiler folds a division by a constant, and so hides its trap. */
    "#define K(c) (*(volatile __typeof__(c) *)&(__typeof__(c)){c})\n"
    "#define CASE(e) static void JOIN(case, __LINE__)(void) { static __int128 first; static int trapped; \\\n"
    "    { LOCALS trapped = TRAPS(e); first = result; }\n"
    "#define MUTANT(name, e) { LOCALS printf(\"%d %s %s\\n\", __LINE__, name, \\\n"
    "    TRAPS(e) || trapped || result != first ? \"yes\" : \"no\"); }\n"
    "#else\n"
    "#define K(c) (c)\n"
    "#define CASE(e) static void JOIN(value, __LINE__)(void) { LOCALS result = (e); } \\\n"
    "    static void JOIN(case, __LINE__)(void) { v = start; if (!sigsetjmp(trap, 1)) JOIN(value, "
    "__LINE__)();\n"
    "#define MUTANT(name, e)\n"
    "#endif\n"
    "#define PASTE(a, b) a##b\n#define JOIN(a, b) PASTE(a, b)\n"
    "#line 1000\n";

static const char *const variables[] = {"i",    "u",    "s",    "l",   "v.j",     "v.u",    "v.l",
                                        "v.ul", "v.sc", "v.uc", "v.b", "v.field", "v.bits", "v.w"};
static const char *const constants[] = {"K(0)",  "K(1)",       "K(-1)",       "K(2)",
                                        "K(2u)", "K(INT_MIN)", "K(LONG_MIN)", "K(128)"};
static const char *const compounds[] = {"(i ^ v.j)", "(v.uc & u)", "(char)l", "~v.sc", "(v.ul | 1)"};
static const char *const reals[] = {"v.f", "v.d", "v.ld", "K(0.0)", "K(1.0f)"};
static const char *const targets[] = {"i",      "s",   "v.uc", "v.b",          "v.field",
                                      "v.bits", "v.l", "v.u",  "v.cells[k++]", "v.w"};

static uint64_t state;

static unsigned next(void)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(state >> 33);
}

/* Two constants would make a constant expression, which gets no labels. */
static const char *operand(const char *other)
{
    unsigned kind = next() % 4;
    if (kind == 0 && !(other && other[0] == 'K'))
        return PICK(constants);
    return kind == 1 ? PICK(compounds) : PICK(variables);
}

static void print_mutants(const char *left, const char *original, const char *suffix, const char *right,
                          const char *const *family)
{
    printf("CASE(%s %s%s %s)", left, original, suffix, right);
    for (; *family; family++)
        if (strcmp(*family, original) != 0)
            printf(" MUTANT(\"%s to %s\", %s %s%s %s)", original, *family, left, *family, suffix, right);
}

static void print_arithmetic(void)
{
    static const char *const four[] = {"+", "-", "*", "/", NULL}, *const division[] = {"/", NULL};
    static const char *const shifts[] = {"<<", ">>", NULL}, *const counts[] = {"(v.uc & 31)", "K(0)", "K(1)",
                                                                               "v.bits"};
    const char *suffix = next() % 3 == 0 ? "=" : "", *left = suffix[0] ? PICK(targets) : operand(NULL);
    unsigned kind = next() % 6;
    /* Dividing the least __int128 by -1 does not trap, and none of the values is that. */
    if (kind == 0)
        print_mutants(left[0] == 'K' ? "i" : left, shifts[next() % 2], suffix, PICK(counts), shifts);
    else
        print_mutants(left, kind == 1 ? "%" : four[next() % 4], suffix, operand(left),
                      kind == 1 ? division : four);
}

static void print_comparison(void)
{
    static const char *const orders[] = {"<", "<=", ">", ">=", NULL}, *const equalities[] = {
                                                                          "==", "!=", NULL};
    const char *left = next() % 3 == 0 ? PICK(reals) : operand(NULL), *right = operand(left);
    if (next() % 4 == 0)
        print_mutants(left, equalities[next() % 2], "", right, equalities);
    else
        print_mutants(left, orders[next() % 4], "", right, orders);
}

/* Below the top there is only the other operator, so that the variant names one label. */
static void print_logic(void)
{
    static const char *const operators[] = {"&&", "||", NULL};
    static const char *const conditions[] = {"i > 0",         "!u",      "v.uc == 1", "v.j < l",
                                             "(v.u + 1 & 2)", "v.field", "!(s >= 2)"};
    unsigned top = next() % 2;
    char sides[2][64];
    for (int i = 0; i < 2; i++) {
        const char *first = PICK(conditions), *second = PICK(conditions), *negation = next() % 2 ? "!" : "";
        if (next() % 2)
            snprintf(sides[i], sizeof sides[i], "%s", first);
        else
            snprintf(sides[i], sizeof sides[i], "%s(%s %s %s)", negation, first, operators[!top], second);
    }
    print_mutants(sides[0], operators[top], "", sides[1], operators);
}

static void print_unary(void)
{
    static const char *const reads[] = {"i",          "s",   "v.sc", "v.l", "v.field",
                                        "v.cells[1]", "v.w", "v.f",  "v.d", "v.ld"};
    const char *value = next() % 2 ? PICK(variables) : PICK(compounds), *read = PICK(reads);
    if (next() % 2)
        printf("CASE(-%s) MUTANT(\"- to none\", +%s)", value, value);
    else /* Whether the value is the same as its absolute value, in a type that holds both. */
        printf("CASE(((volatile long double){%s}, 0)) MUTANT(\"negative\", fabsl(%s) > %s)", read, read,
               read);
}

int main(int count, char **arguments)
{
    static void (*const printers[])(void) = {print_arithmetic, print_arithmetic, print_comparison,
                                             print_logic, print_unary};
    if (count != 3)
        return 2;
    state = strtoull(arguments[1], NULL, 10);
    long cases = strtol(arguments[2], NULL, 10);
    fputs(preamble, stdout);
    for (long i = 0; i < cases; i++) {
        PICK(printers)();
        puts(" }");
    }
    puts("#line 1\nint main(void) { int seed = 0; if (scanf(\"%d\", &seed) == 1) srand(seed); signal(SIGFPE, "
         "on_trap);\n"
         "start.i = pick(); start.j = pick(); start.cells[0] = pick(); start.cells[1] = pick(); start.u = "
         "pick();\n"
         "start.l = pick(); start.ul = pick(); start.s = pick(); start.sc = pick(); start.uc = pick();\n"
         "start.b = pick(); start.field = pick(); start.bits = pick(); start.w = pick();\n"
         "start.f = real(); start.d = real(); start.ld = real();");
    for (long i = 0; i < cases; i++)
        printf("case%ld();\n", 1000 + i);
    puts("}");
    return 0;
}
