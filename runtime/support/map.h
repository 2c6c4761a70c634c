/* A hash table from bytes to pointers, in an arena. Zeroed, it is empty. Keys are borrowed. */
#ifndef RUNTIME_SUPPORT_MAP_H
#define RUNTIME_SUPPORT_MAP_H

#include "runtime/support/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct map {
    struct map_entry *entries;
    size_t count;
    size_t capacity;
};

/* The place of the key's value, which is NULL for a new key. Valid until the next insertion. */
void **map_slot(struct arena *arena, struct map *map, const void *key, size_t size);
void *map_find(const struct map *map, const void *key, size_t size);

/* Makes room for that many entries at once. */
void map_reserve(struct arena *arena, struct map *map, size_t count);

/* Sets the value under a copy of the key. */
void map_add(struct arena *arena, struct map *map, const void *key, size_t size, void *value);

/* The same for keys that are strings. */
void map_set(struct arena *arena, struct map *map, const char *key, void *value);
void *map_get(const struct map *map, const char *key);

/* For a map that remembers answers. Sets the pointer at `out` to the key's value, and returns true
 * if there was none, so that it has made a zeroed one for the caller to fill. */
#define MAP_MAKE(out, arena, map, key) map_make((void *)(out), sizeof **(out), arena, map, key)
bool map_make(void *out, size_t value_size, struct arena *arena, struct map *map, const char *key);

/* Quick and well mixed, but no defence against chosen input. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);

/* NULL differs from "". */
static inline uint64_t hash_string(uint64_t seed, const char *text) {
    return hash_bytes(seed, text ? text : "", text ? strlen(text) + 1 : 0);
}

#endif
