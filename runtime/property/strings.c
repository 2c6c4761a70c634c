/* Bytes and texts: a choice of length, and one for each byte or character. */
#include "runtime/case/case.h"
#include "runtime/case/scope.h"
#include "runtime/property/choices.h"

#include <stdlib.h>
#include <sys/param.h>
#include <tine/property.h>

enum {
    LONGEST_STRING = 1 << 20,
    LAST_ASCII = 0x7f,
    FIRST_SURROGATE = 0xd800,
    LAST_SURROGATE = 0xdfff,
    LAST_CHARACTER = 0x10ffff,
    SIMPLEST_CHARACTER = 'a',
    LONGEST_CHARACTER = 4
};

/* The last character that UTF-8 writes in so many bytes. */
static const int32_t last_of_size[LONGEST_CHARACTER + 1] = {0, LAST_ASCII, 0x7ff, 0xffff,
                                                            LAST_CHARACTER};

static size_t choose_length(struct chance *chance, const char *label, size_t longest) {
    if (longest > LONGEST_STRING) {
        case_misuse("'%s' may be at most %d bytes long, not %zu", label, LONGEST_STRING, longest);
    }
    return (size_t)choose(CHOICE_SHAPE, 0, (int64_t)longest,
                          (int64_t)chance_length(chance, longest));
}

unsigned char *tine_any_bytes(const char *label, size_t longest, size_t *size) {
    struct chance *chance = draw_begin("tine_any_bytes", label);
    if (!size) {
        case_misuse("tine_any_bytes needs a place for the size of '%s', but was given NULL", label);
    }
    *size = choose_length(chance, label, longest);
    /* A sanitizer lets the first byte of an empty block be read, but not the one after a block. */
    unsigned char *bytes = (unsigned char *)scope_alloc(MAX(*size, 1)) + (*size == 0);
    struct alphabet alphabet = chance_alphabet(chance, UINT8_MAX);
    for (size_t i = 0; i < *size; i++) {
        bytes[i] = (uint8_t)choose(CHOICE_VALUE, 0, UINT8_MAX, chance_letter(chance, &alphabet));
    }
    draw_end(DRAW_BYTES, label, bytes, *size);
    return bytes;
}

/* Choices start at a letter, go round ASCII without NUL, and then go on through Unicode. */
static int32_t character_of(int32_t choice) {
    if (choice < LAST_ASCII) {
        return (choice + SIMPLEST_CHARACTER - 1) % LAST_ASCII + 1;
    }
    bool is_surrogate = choice + 1 >= FIRST_SURROGATE && choice + 1 <= LAST_SURROGATE;
    return is_surrogate ? LAST_SURROGATE + 1 : choice + 1;
}

static int32_t choice_for(int32_t character) {
    return character <= LAST_ASCII ? (character + LAST_ASCII - SIMPLEST_CHARACTER) % LAST_ASCII
                                   : character - 1;
}

static size_t put_character(char *out, int32_t character) {
    static const unsigned char first_bits[LONGEST_CHARACTER + 1] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size = 1;
    while (character > last_of_size[size]) {
        size++;
    }
    for (size_t i = size - 1; i > 0; i--, character >>= 6) {
        out[i] = (char)(0x80 | (character & 0x3f));
    }
    out[0] = (char)(first_bits[size] | character);
    return size;
}

char *tine_any_text(const char *label, size_t longest) {
    struct chance *chance = draw_begin("tine_any_text", label);
    size_t length = choose_length(chance, label, longest);
    char *draft = scope_alloc(length * LONGEST_CHARACTER + 1);
    size_t size = 0;
    struct alphabet alphabet = chance_alphabet(chance, LAST_CHARACTER);
    for (size_t left = length; left > 0; left--) {
        size_t room = MIN(longest - size - (left - 1), LONGEST_CHARACTER);
        int32_t high = last_of_size[room] - 1;
        int32_t proposal = choice_for(chance_letter(chance, &alphabet)) % (high + 1);
        size += put_character(draft + size,
                              character_of((int32_t)choose(CHOICE_VALUE, 0, high, proposal)));
    }
    draw_end(DRAW_TEXT, label, draft, size);
    return memcpy(scope_alloc(size + 1), draft, size);
}
