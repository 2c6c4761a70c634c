#include "runtime/support/map.h"

#include <string.h>

struct map_entry {
    const void *key;
    void *value;
    uint32_t size;
    uint32_t hash;
};

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    uint64_t hash = mix(seed, size + 1);
    uint64_t word = 0;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = mix(hash, word);
    }
    word = 0;
    for (size_t i = 0; i < size; i++) {
        word = word << 8 | next[i];
    }
    return mix(mix(hash, word), 0);
}

static struct map_entry *probe(const struct map *map, const void *key, size_t size, uint32_t hash) {
    for (size_t at = hash;; at++) {
        struct map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key) {
            return entry;
        }
        if (entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0) {
            return entry;
        }
    }
}

static bool has_room(size_t capacity, size_t count) {
    return 4 * count <= 3 * capacity;
}

void map_reserve(struct arena *arena, struct map *map, size_t count) {
    struct map old = *map;
    if (has_room(old.capacity, count)) {
        return;
    }
    map->capacity = old.capacity ? 4 * old.capacity : 8;
    while (!has_room(map->capacity, count)) {
        map->capacity *= 2;
    }
    map->entries = arena_alloc(arena, map->capacity * sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++) {
        const struct map_entry *entry = &old.entries[i];
        if (entry->key) {
            *probe(map, entry->key, entry->size, entry->hash) = *entry;
        }
    }
}

void **map_slot(struct arena *arena, struct map *map, const void *key, size_t size) {
    map_reserve(arena, map, map->count + 1);
    uint32_t hash = (uint32_t)hash_bytes(0, key, size);
    struct map_entry *entry = probe(map, key, size, hash);
    if (!entry->key) {
        *entry = (struct map_entry){.key = key, .size = (uint32_t)size, .hash = hash};
        map->count++;
    }
    return &entry->value;
}

void *map_find(const struct map *map, const void *key, size_t size) {
    if (map->count == 0) {
        return NULL;
    }
    return probe(map, key, size, (uint32_t)hash_bytes(0, key, size))->value;
}

void map_add(struct arena *arena, struct map *map, const void *key, size_t size, void *value) {
    *map_slot(arena, map, arena_copy(arena, key, size), size) = value;
}

void map_set(struct arena *arena, struct map *map, const char *key, void *value) {
    *map_slot(arena, map, key, strlen(key)) = value;
}

void *map_get(const struct map *map, const char *key) {
    return map_find(map, key, strlen(key));
}

bool map_make(void *out, size_t value_size, struct arena *arena, struct map *map, const char *key) {
    void **slot = map_slot(arena, map, key, strlen(key));
    bool is_new = !*slot;
    if (is_new) {
        *slot = arena_alloc(arena, value_size);
    }
    memcpy(out, (void *)slot, sizeof *slot);
    return is_new;
}
