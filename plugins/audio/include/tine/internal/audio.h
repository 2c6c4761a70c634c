/* What the macros of <tine/audio.h> expand to. */
#ifndef TINE_INTERNAL_AUDIO_H
#define TINE_INTERNAL_AUDIO_H

#include <tine.h>

struct tine_audio;
struct tine_block_options;
struct tine_likeness_options;
struct tine_mask_options;
struct tine_processor;
struct tine_property_options;

struct tine_sound {
    const struct tine_audio *audio;
    const char *path;
};

TINE_INLINE struct tine_sound tine_sound_in_memory(const struct tine_audio *tine_memory) {
    struct tine_sound tine_made = {tine_memory, NULL};
    return tine_made;
}

TINE_INLINE struct tine_sound tine_sound_in_file(const char *tine_file) {
    struct tine_sound tine_made = {NULL, tine_file};
    return tine_made;
}

#ifdef __cplusplus
extern "C++" {
TINE_INLINE tine_sound tine_sound_of(const tine_audio *tine_memory) {
    return tine_sound_in_memory(tine_memory);
}

TINE_INLINE tine_sound tine_sound_of(const char *tine_file) {
    return tine_sound_in_file(tine_file);
}
}
#define TINE_SOUND(sound) tine_sound_of(sound)
#else
/* clang-format off */
#define TINE_SOUND(sound)                 \
    _Generic((sound),                     \
        char *: tine_sound_in_file,       \
        const char *: tine_sound_in_file, \
        default: tine_sound_in_memory)(sound)
/* clang-format on */
#endif

enum tine_property {
    TINE_SOUND_LEVEL_DB,
    TINE_SOUND_PEAK_DB,
    TINE_SOUND_DURATION,
    TINE_SOUND_FUNDAMENTAL,
    TINE_SOUND_SILENT,
    TINE_SOUND_NO_CLIPPING,
    TINE_SOUND_NO_NAN
};

#define TINE_LIKENESS(mode, verb, text, sound, ...)                                     \
    do {                                                                                \
        struct tine_likeness_options tine_options = {                                   \
            NULL, NULL, TINE_UNSET, TINE_UNSET, TINE_UNSET, TINE_UNSET, 0, TINE_UNSET}; \
        TINE_SET_OPTIONS(__VA_ARGS__);                                                  \
        tine_sounds_like(TINE_SITE(mode, verb "_SOUNDS_LIKE", text), TINE_SOUND(sound), \
                         TINE_FIRST(__VA_ARGS__), &tine_options);                       \
    } while (0)

#define TINE_WITH_PROPERTY_OPTIONS(call, ...)                                            \
    do {                                                                                 \
        struct tine_property_options tine_options = {TINE_UNSET, TINE_UNSET, TINE_UNSET, \
                                                     TINE_UNSET, TINE_UNSET};            \
        TINE_SET_OPTIONS(__VA_ARGS__);                                                   \
        call;                                                                            \
    } while (0)

#define TINE_SOUND_VALUE(verb, name, text, sound, ...)                                      \
    TINE_WITH_PROPERTY_OPTIONS(tine_sound_has(TINE_SITE(TINE_##verb##S, #verb #name, text), \
                                              TINE_SOUND(sound), TINE_SOUND##name,          \
                                              TINE_FIRST(__VA_ARGS__), &tine_options),      \
                               __VA_ARGS__)

#define TINE_SOUND_STATE(verb, name, text, ...)                                             \
    TINE_WITH_PROPERTY_OPTIONS(tine_sound_has(TINE_SITE(TINE_##verb##S, #verb #name, text), \
                                              TINE_SOUND(TINE_FIRST(__VA_ARGS__)),          \
                                              TINE_SOUND##name, 0, &tine_options),          \
                               __VA_ARGS__)

#define TINE_SOUND_DIFFERENCE(verb, text, actual, expected, ...)                                \
    TINE_WITH_PROPERTY_OPTIONS(                                                                 \
        tine_sounds_differ_below(TINE_SITE(TINE_##verb##S, #verb "_DIFFERENCE_BELOW_DB", text), \
                                 TINE_SOUND(actual), TINE_SOUND(expected),                      \
                                 TINE_FIRST(__VA_ARGS__), &tine_options),                       \
        __VA_ARGS__)

#define TINE_SOUND_RESPONSE(verb, text, sound, hz, ...)                                     \
    TINE_WITH_PROPERTY_OPTIONS(                                                             \
        tine_sound_responds(TINE_SITE(TINE_##verb##S, #verb "_RESPONSE_DB", text),          \
                            TINE_SOUND(sound), hz, TINE_FIRST(__VA_ARGS__), &tine_options), \
        __VA_ARGS__)

#define TINE_SOUND_MASK(verb, text, output, input, from_hz, ...)                      \
    do {                                                                              \
        struct tine_mask_options tine_options = {TINE_UNSET, TINE_UNSET, TINE_UNSET}; \
        TINE_SET_OPTIONS(__VA_ARGS__);                                                \
        tine_response_fits(TINE_SITE(TINE_##verb##S, #verb "_RESPONSE_MASK", text),   \
                           TINE_SOUND(output), TINE_SOUND(input), from_hz,            \
                           TINE_FIRST(__VA_ARGS__), &tine_options);                   \
    } while (0)

#define TINE_SOUND_BLOCKS(verb, text, processor, ...)                                          \
    do {                                                                                       \
        struct tine_block_options tine_options = {TINE_UNSET, TINE_UNSET};                     \
        TINE_SET_OPTIONS(__VA_ARGS__);                                                         \
        tine_blocks_agree(TINE_SITE(TINE_##verb##S, #verb "_ANY_BLOCK_SIZE", text), processor, \
                          TINE_SOUND(TINE_FIRST(__VA_ARGS__)), &tine_options);                 \
    } while (0)

TINE_API void tine_sounds_like(tine_site site, struct tine_sound sound, const char *reference,
                               const struct tine_likeness_options *options);
TINE_API void tine_sound_has(tine_site site, struct tine_sound sound, enum tine_property property,
                             double expected, const struct tine_property_options *options);
TINE_API void tine_sounds_differ_below(tine_site site, struct tine_sound actual,
                                       struct tine_sound expected, double db,
                                       const struct tine_property_options *options);
TINE_API void tine_sound_responds(tine_site site, struct tine_sound response, double hz, double db,
                                  const struct tine_property_options *options);
TINE_API void tine_response_fits(tine_site site, struct tine_sound output, struct tine_sound input,
                                 double from_hz, double to_hz,
                                 const struct tine_mask_options *options);
TINE_API void tine_blocks_agree(tine_site site, const struct tine_processor *processor,
                                struct tine_sound input, const struct tine_block_options *options);

#endif
