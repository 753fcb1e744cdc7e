/* What a C file of a search build and the runtime know of each other. The rewriter copies this text into each
 * file after preprocessing, so it has no directives and is valid in every C standard. The product includes it
 * through interface.h. */

/* Heap blocks lie at the addresses whose bits from HEAP_SHIFT up are HEAP_PREFIX. The six bits below those
 * are the block's class. Class k has slots of 2^k bytes, and a slot starts with the two bounds of its block.
 */
enum { __FINECOV_HEAP_PREFIX = 5, __FINECOV_HEAP_SHIFT = 42, __FINECOV_CLASS_SHIFT = 36 };

/* A distance of 2^FAR_SHIFT stands for a condition that was not evaluated, or a pointer without bounds. */
enum { __FINECOV_FAR_SHIFT = 56 };

/* What a label is to the search. */
enum __finecov_role {
    __FINECOV_PAST_THE_END,
    __FINECOV_BEFORE_THE_START,
    __FINECOV_FREED,
    __FINECOV_FAULT,    /* a bad divisor, shift, index or length */
    __FINECOV_OVERFLOW, /* of an operation whose result must fit */
    __FINECOV_BRANCH,   /* an outcome of a condition, a decision or a switch */
    __FINECOV_OTHER,
    __FINECOV_IGNORED, /* infeasible, or true exactly when another of its site is */
    __FINECOV_ROLE_COUNT
};

enum {
    __FINECOV_STARTS_SITE = 1,
    __FINECOV_WRITES = 2,
    __FINECOV_COMPARES_BYTES = 4,
    __FINECOV_IS_MEMBER = 8
};
enum { __FINECOV_NO_KEY = 64 };
enum { __FINECOV_STOPS_AT_NULL = 1, __FINECOV_IGNORES_CASE = 2 };

/* A site computes distances only behind its gates. A gate is a word, and opens if it has the bit that the
 * outcome picks: that of a condition, or the low bits of the value of a switch. */
struct __finecov_label {
    unsigned char role, flags;
    unsigned char gate;  /* among those of its site */
    unsigned char key;   /* the bit that is picked whenever the label is true */
    unsigned char id[8]; /* the bytes of the number */
};

/* The bits of a label's byte in the measuring record. `finecov cover` clears all but the last after each run.
 */
enum {
    __FINECOV_WAS_TRUE = 1,
    __FINECOV_IS_CLOSER = 2, /* its struct __finecov_closest has changed */
    __FINECOV_IS_SETTLED = 4 /* there is nothing more to learn of how close it comes */
};

enum { __FINECOV_KEPT_BYTES = 32 };

/* How close a label has come to being true in one run, in the measuring record. */
struct __finecov_closest {
    unsigned long distance; /* 0 if there is none. */
    /* The words that were noted with it. For an access: its offset, its size, and that of its object. For
     * bytes, the last two are their counts. */
    long values[3];
    union {
        long ranges[2][2]; /* the least and the greatest of each word, over all visits */
        unsigned char bytes[2][__FINECOV_KEPT_BYTES];
    } seen;
};

struct __finecov_unit {
    const char *name, *description; /* as in the measuring record */
    const struct __finecov_label *labels;
    const unsigned char *gate_counts; /* for each site */
    unsigned long label_count, site_count, gate_count;
    /* Whole pages, with a threshold for each label, then the gates, then the visits left to each site. All
     * are zero, and so off, until the runtime sets them. */
    void *controls;
    unsigned long controls_size;
    const void *record;           /* where the file keeps its pointer to the measuring record */
    unsigned long closest_offset; /* in that record */

    unsigned long first_label, first_site; /* the runtime's */
    struct __finecov_unit *next;
};

struct __finecov_runtime {
    const char *mark; /* by which finecov search knows a search build */
    void (*add)(struct __finecov_unit *unit);
    void (*remove)(struct __finecov_unit *unit);
    /* The site has used up its visits. */
    void (*visit)(struct __finecov_unit *unit, unsigned site, int is_first_gate);
    /* The distance is below the label's threshold. src/compile/rewrite/operands.h says what the two words
     * are. */
    void (*note)(struct __finecov_unit *unit, unsigned label, unsigned long distance, unsigned long left,
                 unsigned long right);
    /* An access has less room than the threshold of `label` after it, or than that of the next before it. The
     * object is a variable from `origin` up to `end`; if `end` is 0, `origin` is a pointer into the object.
     */
    void (*access)(struct __finecov_unit *unit, unsigned site, unsigned label, unsigned long address,
                   unsigned long size, unsigned long origin, unsigned long end);
    /* How far two strings of bytes are from being equal. */
    unsigned long (*compare)(const volatile void *left, const volatile void *right, unsigned long length,
                             int form);
    /* How far the second string is from being within the first. */
    unsigned long (*find)(const volatile void *text, unsigned long text_length, const volatile void *part,
                          unsigned long part_length, int form);
};
