/* Hashes that are the same on every machine. */
#ifndef OH_CORE_HASH_H
#define OH_CORE_HASH_H

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

static inline uint64_t oh_hash_bytes(const void *bytes, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

static inline uint64_t oh_hash_text(const char *text, uint64_t seed)
{
    return oh_hash_bytes(text, strlen(text), seed);
}

/* Folds a number into a hash. Every input bit reaches every output bit, so counters give random streams. */
static inline uint64_t oh_hash_mix(uint64_t hash, uint64_t number)
{
    uint64_t mixed = hash + (number + 1) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31);
}

#endif
