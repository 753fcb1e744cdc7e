/* Pointers outside their blocks, lengths that are only limits, and the whole malloc family raise no alarm. */
/* flags: -pthread */
/* allocator: addresses and usable sizes */
#define _GNU_SOURCE
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

struct tail {
    int count;
    char bytes[];
};
static struct tail initialised = {3, {1, 2, 3}};

struct __attribute__((packed)) odd {
    char first;
    long values[2];
    int __attribute__((vector_size(16))) vectors[2];
};

union pun {
    float floats[2];
    uint32_t words[2];
};

static void *volatile kept;

static uint32_t bits_of(union pun *pun, int i, int j)
{
    pun->words[j] = 0;
    pun->floats[i] = 1;
    return pun->words[j];
}

__attribute__((no_sanitize("address"))) static int first_of_word(const char *block)
{
    return *(const volatile uint64_t *)block & 0xff;
}

static void *churn(void *result)
{
    for (int i = 0; i < 2000; i++) {
        char *block = malloc(1 + i % 300);
        block[i % 300] = 1;
        *(int *)result += block[i % 300];
        free(block);
    }
    return NULL;
}

static int is_aligned(void *block, size_t alignment)
{
    int is = block && (uintptr_t)block % alignment == 0;
    free(block);
    return is;
}

int main(int count, char **values)
{
    char *block = calloc(4, 1), small[4];
    kept = (void *)((uintptr_t)block - 100000);
    char *shifted = kept;
    shifted[100000 + count] = 7;
    kept = &block[count + 3];
    memcpy(kept, values[0], count - 1);
    snprintf(block, 3 + count, "%d", count);
    printf("%d %d %d\n", memchr(block, '1', 100 * count) == block, strncmp(block, "12345678", 8 * count) < 0,
           strncpy(small, block, 3 + count)[0]);
    struct tail *tail = malloc(sizeof *tail + 5);
    tail->bytes[count + 3] = initialised.bytes[count + 1];
    struct odd *odd = calloc(1, sizeof *odd);
    odd->values[count] = tail->bytes[4];
    odd->vectors[count] = odd->vectors[count - 1];
    memcpy(small, (char *)&initialised + sizeof initialised, 2 + count);
    int sockets[2];
    socketpair(AF_UNIX, SOCK_DGRAM, 0, sockets);
    send(sockets[0], "longer", 6, 0);
    printf("%d %d %d\n", (int)recv(sockets[1], small + 3, count, MSG_TRUNC), small[2], first_of_word(block));
    printf("%ld %x\n", odd->values[1], bits_of(&(union pun){0}, count, count));

    void *aligned = NULL;
    printf("%d %d %d %d", posix_memalign(&aligned, 256, 1), is_aligned(aligned_alloc(64, 64), 64),
           is_aligned(memalign(1 << 20, 1), 1 << 20), is_aligned(valloc(1), 4096));
    printf(" %d %d %d\n", is_aligned(aligned, 256), is_aligned(malloc(0), 16), malloc_usable_size(block) >= 4);
    char *large = calloc(3 << 20, 1);
    large[count << 20] = 9;
    large = realloc(large, (3 << 20) + 1);
    large = reallocarray(large, 5, 1 << 20);
    printf("%d %d\n", large[1 << 20], large[2 << 20]);

    pthread_t threads[3];
    int sums[3] = {0};
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, churn, &sums[i]);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    errno = 0;
    free(large), free(odd), free(tail), free(block);
    printf("%d %d\n", sums[0] + sums[1] + sums[2], errno);
    return 0;
}
