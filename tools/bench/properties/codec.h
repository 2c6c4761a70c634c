/* The round trip that both frameworks test: integers as bytes, seven bits to each. C and C++. */
#ifndef TOOLS_BENCH_PROPERTIES_CODEC_H
#define TOOLS_BENCH_PROPERTIES_CODEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_ITEMS = 20,
    LONGEST_ITEM = 5
};

static inline size_t encode(uint8_t *out, const int32_t *items, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t rest = (uint32_t)items[i];
        for (; rest >= 0x80; rest >>= 7) {
            out[size++] = (uint8_t)(rest | 0x80);
        }
        out[size++] = (uint8_t)rest;
    }
    return size;
}

static inline bool survives_round_trip(const int32_t *items, size_t count) {
    uint8_t bytes[MOST_ITEMS * LONGEST_ITEM];
    size_t size = encode(bytes, items, count);
    size_t decoded = 0;
    uint32_t item = 0;
    for (size_t at = 0, shift = 0; at < size; at++) {
        item |= (uint32_t)(bytes[at] & 0x7f) << shift;
        shift += 7;
        if (bytes[at] < 0x80) {
            if (item != (uint32_t)items[decoded++]) {
                return false;
            }
            item = 0;
            shift = 0;
        }
    }
    return decoded == count;
}

#endif
