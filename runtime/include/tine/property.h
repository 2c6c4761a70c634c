/* Properties: tests whose examples Tine makes up, and shrinks when one fails. The manual is
 * docs/properties.md.
 *
 * A label names a value in the report. One thread at a time may call the generators. */
#ifndef TINE_PROPERTY_H
#define TINE_PROPERTY_H

#include <stdbool.h>
#include <tine.h>
#include <tine/internal/property.h>

/* PROPERTY(name, fixtures or tables...) { body } */
#define TINE_PROPERTY(...)                       \
    TINE_MARK_PROPERTY(TINE_FIRST(__VA_ARGS__)); \
    TINE_TEST(__VA_ARGS__)

/* Discards the example unless the condition holds. */
#define TINE_ASSUME(...) ((__VA_ARGS__) ? (void)0 : tine_discard())

/* A number in the closed range. It shrinks towards 0, or the bound nearest to 0. */
TINE_API int64_t tine_any_int(const char *label, int64_t low, int64_t high);
TINE_API uint64_t tine_any_uint(const char *label, uint64_t low, uint64_t high);

/* Likewise, and whole numbers count as simpler than fractions. It is never NaN or subnormal, and
 * infinite only if a bound is, unless `extras` asks for those. */
enum {
    TINE_NAN = 1 << 0,
    TINE_INFINITIES = 1 << 1,
    TINE_SUBNORMALS = 1 << 2
};
TINE_API double tine_any_double(const char *label, double low, double high);
TINE_API double tine_any_double_with(const char *label, double low, double high, unsigned extras);

TINE_API bool tine_any_bool(const char *label);

/* ANY_OF(type, label, values...) is one of the values. It shrinks towards the first. */
#define TINE_ANY_OF(type, label, ...) TINE_ONE_OF(type, label, #__VA_ARGS__, __VA_ARGS__)

/* At most `longest` bytes, in a block of their exact size that lasts until the example ends. The
 * text is valid UTF-8, and a NUL follows it. */
TINE_API unsigned char *tine_any_bytes(const char *label, size_t longest, size_t *size);
TINE_API char *tine_any_text(const char *label, size_t longest);

/* while (tine_any_more(label, most)) { ... } takes at most `most` turns. What one turn draws is one
 * item of a list. */
#define tine_any_more(label, most) \
    tine_take_turn(label, most, TINE_LOOP, __builtin_frame_address(0))

#ifndef TINE_NO_SHORT_NAMES
#define PROPERTY(...) TINE_PROPERTY(__VA_ARGS__)
#define ASSUME(...) TINE_ASSUME(__VA_ARGS__)
#define ANY_OF(type, label, ...) TINE_ONE_OF(type, label, #__VA_ARGS__, __VA_ARGS__)
#endif

#endif
