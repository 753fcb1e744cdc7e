#include "heap.h"

#include "stop.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

enum { LEAST_CLASS = 7, CLASS_COUNT = __FINECOV_CLASS_SHIFT + 1, BYTES_AFTER = 64 };

/* As AddressSanitizer does, so that a run that reads what it never wrote goes the same way under both. */
enum { FILLER = 0xbe, MOST_FILLED_BYTES = 4096 };

enum { MOST_WAITING_BYTES = 4 << 20, LARGE_BYTES = 1 << 20, LEAST_GROWN_IN_PLACE = 64 << 10 };

struct size_class {
    uintptr_t used_bytes;
    struct block *ready;
    struct block *first_waiting, *last_waiting; /* freed in this run, oldest first */
    size_t waiting_count;
    uint64_t run;
};

static struct {
    bool is_prepared, is_locked;
    uint64_t run;
    struct size_class classes[CLASS_COUNT];
} heap;

/* glibc has it from 2.32 on. */
extern char __libc_single_threaded __attribute__((weak, visibility("default")));

static void lock(void)
{
    if (&__libc_single_threaded && __libc_single_threaded)
        return;
    while (__atomic_test_and_set(&heap.is_locked, __ATOMIC_ACQUIRE))
        sched_yield();
}

static void unlock(void)
{
    __atomic_clear(&heap.is_locked, __ATOMIC_RELEASE);
}

/* What pthread_atfork calls, which old versions of glibc have in another library. */
int __register_atfork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void), void *library)
    __attribute__((visibility("default")));

void heap_prepare(void)
{
    if (heap.is_prepared)
        return;
    void *start = (void *)HEAP_START;
    int cause = errno;
    if (mmap(start, HEAP_BYTES, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) != start)
        stop_for_failure("the address space is too small for the allocator of a search build\n"
                         "  it reserves 4 TiB of addresses, and uses few of them\n"
                         "  lift the limits with `ulimit -v unlimited -d unlimited`, and let "
                         "vm.overcommit_memory be 0 or 1");
    madvise(start, HEAP_BYTES, MADV_DONTDUMP);
    heap.is_prepared = true;
    __register_atfork(lock, unlock, unlock, NULL);
    errno = cause;
}

static unsigned class_of(uintptr_t address)
{
    return (address >> __FINECOV_CLASS_SHIFT) & 63;
}

static struct block *slot_at(unsigned class, uintptr_t offset)
{
    return (struct block *)(HEAP_START + ((uintptr_t)class << __FINECOV_CLASS_SHIFT) + offset);
}

static struct block *find_block(uintptr_t address)
{
    unsigned class = class_of(address);
    uintptr_t offset = address & (((uintptr_t)1 << __FINECOV_CLASS_SHIFT) - 1);
    if (!heap_has(address) || class >= CLASS_COUNT || offset >= heap.classes[class].used_bytes)
        return NULL;
    return slot_at(class, offset >> class << class);
}

const struct block *heap_block(uintptr_t address)
{
    return find_block(address);
}

static struct size_class *catch_up(unsigned class)
{
    struct size_class *slots = &heap.classes[class];
    if (slots->run != heap.run && slots->waiting_count > 0) {
        slots->last_waiting->next = slots->ready;
        slots->ready = slots->first_waiting;
        slots->waiting_count = 0;
    }
    slots->run = heap.run;
    return slots;
}

static struct block *take_slot(unsigned class)
{
    struct size_class *slots = catch_up(class);
    struct block *block = slots->ready;
    bool is_full = slots->used_bytes >> __FINECOV_CLASS_SHIFT;
    if (block) {
        slots->ready = block->next;
    } else if (slots->waiting_count > (is_full ? 0 : 1 + ((size_t)MOST_WAITING_BYTES >> class))) {
        block = slots->first_waiting;
        slots->first_waiting = block->next;
        slots->waiting_count--;
    } else if (!is_full) {
        block = slot_at(class, slots->used_bytes);
        slots->used_bytes += (uintptr_t)1 << class;
    }
    return block;
}

/* Programs expect that to fail, as it does with glibc. */
static bool exceeds_machine(size_t size)
{
    struct sysinfo machine;
    return size >> 30 && sysinfo(&machine) == 0 &&
           size / machine.mem_unit > machine.totalram + machine.totalswap;
}

static unsigned class_for(size_t size, size_t lead)
{
    if (size >> __FINECOV_CLASS_SHIFT || lead >> __FINECOV_CLASS_SHIFT || exceeds_machine(size))
        return CLASS_COUNT;
    return 64 - (unsigned)__builtin_clzl(size + lead + BYTES_AFTER - 1);
}

/* Pages that are given back read as zero, and cost nothing until they are used. */
static void zero(char *bytes, size_t size)
{
    size_t head = -(uintptr_t)bytes % PAGE_BYTES, pages = (size - head) / PAGE_BYTES * PAGE_BYTES;
    if (size < LARGE_BYTES || madvise(bytes + head, pages, MADV_DONTNEED) != 0)
        head = pages = 0;
    memset(bytes, 0, head);
    memset(bytes + head + pages, 0, size - head - pages);
}

void *__finecov_allocate(size_t size, size_t alignment, bool is_zeroed)
{
    heap_prepare();
    size_t lead = alignment > sizeof(struct block) ? alignment : sizeof(struct block);
    unsigned class = class_for(size, lead);
    lock();
    struct block *block = class < CLASS_COUNT ? take_slot(class) : NULL;
    unlock();
    if (!block) {
        errno = ENOMEM;
        return NULL;
    }
    char *bytes = (char *)block + lead;
    *block = (struct block){.start = (uintptr_t)bytes, .end = (uintptr_t)bytes + size, .size = size};
    if (is_zeroed)
        zero(bytes, size);
    else
        memset(bytes, FILLER, size < MOST_FILLED_BYTES ? size : MOST_FILLED_BYTES);
    return bytes;
}

static struct block *block_to_free(void *pointer, const void *caller)
{
    struct block *block = find_block((uintptr_t)pointer);
    if (!block || block->start != (uintptr_t)pointer)
        stop_at_free("bad free", "the pointer is not one that malloc returned", caller);
    if (block->end == 0)
        stop_at_free("double free", "the block was freed before", caller);
    return block;
}

void __finecov_free(void *pointer, const void *caller)
{
    struct block *block = block_to_free(pointer, caller);
    block->end = 0;
    lock();
    struct size_class *slots = catch_up(class_of((uintptr_t)block));
    *(slots->waiting_count++ > 0 ? &slots->last_waiting->next : &slots->first_waiting) = block;
    slots->last_waiting = block;
    unlock();
}

/* A block moves, so that a pointer to the old one shows. For a large one that grows in small steps, that
 * would take quadratic time. */
void *__finecov_reallocate(void *pointer, size_t size, const void *caller)
{
    struct block *block = block_to_free(pointer, caller);
    if (size >= LEAST_GROWN_IN_PLACE &&
        class_for(size, block->start - (uintptr_t)block) == class_of(block->start)) {
        block->size = size;
        block->end = block->start + size;
        return pointer;
    }
    void *moved = __finecov_allocate(size, 1, false);
    if (moved) {
        memcpy(moved, pointer, size < block->size ? size : block->size);
        __finecov_free(pointer, caller);
    }
    return moved;
}

size_t __finecov_size_of(const void *pointer)
{
    const struct block *block = find_block((uintptr_t)pointer);
    return block ? block->size : 0;
}

void heap_end_run(void)
{
    heap.run++;
}

void heap_clear_large(void)
{
    for (unsigned class = LEAST_CLASS; class < CLASS_COUNT; class ++)
        if ((uintptr_t)1 << class > MOST_FILLED_BYTES && heap.classes[class].used_bytes > 0)
            zero((char *)slot_at(class, 0), heap.classes[class].used_bytes);
}

void heap_list_used(void (*show)(uintptr_t start, uintptr_t end))
{
    for (unsigned class = LEAST_CLASS; class < CLASS_COUNT; class ++) {
        uintptr_t slot_bytes = (uintptr_t)1 << class, used_bytes = heap.classes[class].used_bytes;
        while (used_bytes > 0 && slot_at(class, used_bytes - slot_bytes)->end == 0)
            used_bytes -= slot_bytes;
        struct size_class slots = {.used_bytes = used_bytes};
        for (uintptr_t offset = 0; offset < used_bytes; offset += slot_bytes) {
            struct block *block = slot_at(class, offset);
            if (block->end == 0) {
                block->next = slots.ready;
                slots.ready = block;
            }
            show((uintptr_t)block, block->end ? block->end : (uintptr_t)(block + 1));
        }
        heap.classes[class] = slots;
    }
}
