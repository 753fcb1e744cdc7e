#include "base/hash.h"

#include <string.h>

/* FNV-1a. */
uint64_t hash_bytes(const char *bytes, size_t length)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t hash_string(const char *string)
{
    return hash_bytes(string, strlen(string));
}

static uint64_t scatter(uint64_t value)
{
    for (int round = 0; round < 3; round++)
        value = (value ^ (value >> 29)) * UINT64_C(0x9e3779b97f4a7c15);
    return value ^ (value >> 32);
}

uint64_t hash_pair(uint64_t first, uint64_t second)
{
    return scatter(scatter(first + 1) + second);
}
