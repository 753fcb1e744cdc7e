/* What search mode puts at the top of each C file, after unit.h and the file's own tables. constants.h has
 * examples of those. It has no includes, and is valid in every C standard. Without the runtime, as in a
 * shared library that some other program loads, all gates stay shut and nothing is checked. */

extern const struct __finecov_runtime __finecov_runtime __attribute__((__weak__, __visibility__("default")));

static struct {
    unsigned long thresholds[__finecov_labels], gates[__finecov_gates];
    int visits_left[__finecov_sites];
} __attribute__((__aligned__(4096))) __finecov_controls;

static struct __finecov_unit __finecov_unit = {__finecov_name,
                                               __finecov_description,
                                               (const struct __finecov_label *)__finecov_label_table,
                                               (const unsigned char *)__finecov_gate_counts,
                                               __finecov_labels,
                                               __finecov_sites,
                                               __finecov_gates,
                                               &__finecov_controls,
                                               sizeof __finecov_controls,
                                               (const void *)&__finecov_map,
                                               8UL * __finecov_sites + __finecov_closest_at,
                                               0,
                                               0,
                                               0};

/* Before the fork server of server.c starts. */
__attribute__((__constructor__(89))) static void __finecov_add(void)
{
    if (&__finecov_runtime)
        __finecov_runtime.add(&__finecov_unit);
}

__attribute__((__destructor__(89))) static void __finecov_remove(void)
{
    if (&__finecov_runtime)
        __finecov_runtime.remove(&__finecov_unit);
}

/* Distances. */

static __inline__ unsigned long __finecov_least(unsigned long left, unsigned long right)
{
    return left < right ? left : right;
}

static __inline__ unsigned long __finecov_sum(unsigned long left, unsigned long right)
{
    return left + __finecov_least(right, ~left);
}

/* Never 0, since it is only asked of a comparison that is false. */
static __inline__ unsigned long __finecov_apart(unsigned long left, unsigned long right, unsigned long more)
{
    unsigned long distance = __finecov_sum(left < right ? right - left : left - right, more);
    return distance ? distance : 1;
}

static __inline__ unsigned long __finecov_wide_apart(unsigned __int128 left, unsigned __int128 right,
                                                     unsigned long more)
{
    unsigned __int128 distance = left < right ? right - left : left - right;
    return distance >> 64 ? ~0ul : __finecov_apart((unsigned long)distance, 0, more);
}

/* A rank is an unsigned number that has the order of the value. That of a floating value is made from its
 * bits, which raises no flag. */
static __inline__ unsigned long __finecov_rank_bits(unsigned long bits, unsigned long sign)
{
    return bits & sign ? sign - (bits ^ sign) : sign | bits;
}

static __inline__ unsigned long __finecov_rank_float(float value)
{
    unsigned bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return __finecov_rank_bits(bits, 1ul << 31);
}

static __inline__ unsigned long __finecov_rank_double(double value)
{
    unsigned long bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return __finecov_rank_bits(bits, 1ul << 63);
}

/* Of the highest 64 of its bits. The x87 has ten bytes, and stores the leading one. */
static __inline__ unsigned long __finecov_rank_long_double(long double value)
{
    unsigned long words[2] = {0, 0};
    __builtin_memcpy(words, &value, __finecov_has_x87 ? 10 : sizeof value);
    return __finecov_rank_bits(__finecov_has_x87 ? words[1] << 48 | words[0] << 1 >> 16 : words[1],
                               1ul << 63);
}

__attribute__((__always_inline__)) static __inline__ void __finecov_visit(unsigned site, int cost,
                                                                          int is_first_gate)
{
    __finecov_controls.visits_left[site] -= cost;
    if (__builtin_expect(__finecov_controls.visits_left[site] <= 0, 0))
        __finecov_runtime.visit(&__finecov_unit, site, is_first_gate);
}

__attribute__((__always_inline__)) static __inline__ void
__finecov_note(unsigned label, unsigned long distance, unsigned long left, unsigned long right)
{
    if (__builtin_expect(distance < __finecov_controls.thresholds[label], 0))
        __finecov_runtime.note(&__finecov_unit, label, distance, left, right);
}

/* Accesses to memory. */

/* Under clang it keeps the caller's registers, so that code with many checks need not save them. gcc ignores
 * that. */
__attribute__((__noinline__, __cold__, __unused__, __preserve_most__)) static void
__finecov_near(unsigned site, unsigned label, unsigned long address, unsigned long size, unsigned long origin,
               unsigned long end)
{
    if (&__finecov_runtime)
        __finecov_runtime.access(&__finecov_unit, site, label, address, size, origin, end);
}

__attribute__((__always_inline__)) static __inline__ int
__finecov_is_near(unsigned label, unsigned long before, unsigned long after)
{
    return (long)after < (long)__finecov_controls.thresholds[label] ||
           (long)before < (long)__finecov_controls.thresholds[label + 1];
}

__attribute__((__always_inline__)) static __inline__ void
__finecov_in_variable(unsigned site, unsigned label, unsigned long address, unsigned long size,
                      unsigned long start, unsigned long length)
{
    if (__builtin_expect(__finecov_is_near(label, address - start, length - (address - start) - size), 0))
        __finecov_near(site, label, address, size, start, start + length);
}

/* A pointer that is not into the heap has no known bounds, and only counts as reaching the site. */
__attribute__((__always_inline__)) static __inline__ void __finecov_in_block(unsigned site, unsigned label,
                                                                             unsigned long address,
                                                                             unsigned long size,
                                                                             unsigned long origin)
{
    if (origin >> __FINECOV_HEAP_SHIFT == __FINECOV_HEAP_PREFIX) {
        const unsigned long *bounds =
            (const unsigned long *)(origin & ~0ul << (origin >> __FINECOV_CLASS_SHIFT & 63));
        if (__builtin_expect(!__finecov_is_near(label, address - bounds[0], bounds[1] - address - size), 1))
            return;
    } else if (__builtin_expect(__finecov_controls.thresholds[label] <= 1ul << __FINECOV_FAR_SHIFT, 1)) {
        return;
    }
    __finecov_near(site, label, address, size, origin, 0);
}

/* `length` is that of the variable, or 0 if `origin` is a pointer. */
static __inline__ void __finecov_in_buffer(unsigned site, unsigned label, unsigned long address,
                                           unsigned long size, unsigned long origin, unsigned long length)
{
    if (size >> __FINECOV_FAR_SHIFT)
        __finecov_near(site, label, address, size, origin, length ? origin + length : 0);
    else if (size && length)
        __finecov_in_variable(site, label, address, size, origin, length);
    else if (size)
        __finecov_in_block(site, label, address, size, origin);
}

/* How many bytes the functions of the C library go through. src/label/library.c uses these. */

static __inline__ unsigned long __finecov_through(const void *bytes, unsigned long last, unsigned long most)
{
    unsigned long count = 0;
    while (count < most && ((const unsigned char *)bytes)[count] != (unsigned char)last)
        count++;
    return count + (count < most);
}

static __inline__ unsigned long __finecov_length(const void *string, unsigned long most)
{
    unsigned long count = 0;
    while (count < most && ((const char *)string)[count])
        count++;
    return count;
}

static __inline__ unsigned long __finecov_matching(const void *left, const void *right, unsigned long most)
{
    unsigned long count = 0;
    while (count < most && ((const char *)left)[count] &&
           ((const char *)left)[count] == ((const char *)right)[count])
        count++;
    return count + (count < most);
}
