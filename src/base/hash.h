/* 64-bit hashes that are the same on every machine. Label ids are made of them, so they must never change. */
#ifndef FINECOV_BASE_HASH_H
#define FINECOV_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes(const char *bytes, size_t length);
uint64_t hash_string(const char *string);

/* Depends on the order of its arguments. */
uint64_t hash_pair(uint64_t first, uint64_t second);

#endif
