/* Sound files and references as they come: in any format, cut short or damaged. */
#include "runtime/support/text.h"
#include "suites/unit/audio_kit.h"

#include <stdlib.h>

#define ALL_FEATURES (FEATURE_BIT(FEATURE_COUNT) - 1)
#define FLOAT_WAV (SF_FORMAT_WAV | SF_FORMAT_FLOAT)

/* Each of these states its length. */
static const int formats[] = {
    SF_FORMAT_WAV | SF_FORMAT_PCM_U8,
    SF_FORMAT_WAV | SF_FORMAT_PCM_16,
    SF_FORMAT_WAV | SF_FORMAT_PCM_24 | SF_ENDIAN_BIG,
    SF_FORMAT_WAV | SF_FORMAT_ULAW,
    SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM,
    SF_FORMAT_WAV | SF_FORMAT_GSM610,
    SF_FORMAT_WAVEX | SF_FORMAT_DOUBLE,
    SF_FORMAT_RF64 | SF_FORMAT_PCM_32,
    SF_FORMAT_W64 | SF_FORMAT_PCM_16,
    SF_FORMAT_AIFF | SF_FORMAT_PCM_16,
    SF_FORMAT_AU | SF_FORMAT_FLOAT,
    SF_FORMAT_CAF | SF_FORMAT_PCM_16,
    SF_FORMAT_CAF | SF_FORMAT_ALAC_16,
    SF_FORMAT_SVX | SF_FORMAT_PCM_16,
    SF_FORMAT_VOC | SF_FORMAT_PCM_16,
    SF_FORMAT_MAT4 | SF_FORMAT_PCM_16,
    SF_FORMAT_MAT5 | SF_FORMAT_PCM_16,
    SF_FORMAT_NIST | SF_FORMAT_PCM_16,
    SF_FORMAT_AVR | SF_FORMAT_PCM_16,
    SF_FORMAT_MPC2K | SF_FORMAT_PCM_16,
    SF_FORMAT_HTK | SF_FORMAT_PCM_16,
    SF_FORMAT_FLAC | SF_FORMAT_PCM_24,
    SF_FORMAT_OGG | SF_FORMAT_VORBIS,
    SF_FORMAT_OGG | SF_FORMAT_OPUS,
    SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III,
};

static struct clip decoded(const char *path) {
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    ck_assert_ptr_nonnull(file);
    struct clip clip = clip_new((int)info.frames, info.channels, info.samplerate);
    clip.frames = (int)sf_readf_float(file, clip.samples, info.frames);
    sf_close(file);
    return clip;
}

static void extract_file(const char *sound, const char *reference) {
    struct buffer why = {0};
    struct input input;
    bool done = input_open(&input, sound, &why) == 0 &&
                audio_extract(&input, &(struct recipe){0}, 1, reference) == 0;
    ck_assert_msg(done, "%s", buffer_string(&why));
    input_close(&input);
    buffer_dispose(&why);
}

START_TEST(any_format_gives_what_its_samples_give) {
    clip_save(clip_of(VOICE_BURSTS, 0, 40000, 1, 16000), "sound", formats[_i]);
    clip_save(decoded("sound"), "clean.wav", FLOAT_WAV);
    ck_assert(audio_is_sound_file("sound"));
    extract_file("sound", "a.ref");
    extract_file("clean.wav", "b.ref");
    ck_assert_msg(text_equal(kit_read("a.ref").bytes, kit_read("b.ref").bytes), "they differ");
    ck_assert_outcome(files_compare("b.ref", "sound"), AUDIO_ALIKE, "");
}
END_TEST

START_TEST(a_file_that_is_cut_short_never_passes) {
    clip_save(clip_of(VOICE_NOISE, 0, 40000, 1, 16000), "sound", formats[_i]);
    struct buffer whole = kit_read("sound");
    size_t sizes[] = {0, 20, whole.size / 2, whole.size - 100};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        kit_write("cut", whole.bytes, sizes[i]);
        ck_assert_outcome(files_compare("cut", "cut"), AUDIO_UNUSABLE, "cut: ");
    }
}
END_TEST

START_TEST(a_wav_file_from_a_pipe_is_whole) {
    clip_save(clip_of(VOICE_SINE, 440, 8000, 1, 8000), "a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16);
    struct buffer wav = kit_read("a.wav");
    static const uint32_t unknown_sizes[] = {0xFFFFFFFF, 0x7FFFF000};
    for (size_t i = 0; i < COUNT_OF(unknown_sizes); i++) {
        memcpy(wav.bytes + 4, &unknown_sizes[i], 4);
        memcpy(wav.bytes + 40, &unknown_sizes[i], 4);
        kit_write("piped.wav", wav.bytes, wav.size);
        ck_assert_outcome(files_compare("a.wav", "piped.wav"), AUDIO_ALIKE, "");
    }
}
END_TEST

START_TEST(a_header_that_hides_its_samples_is_not_an_empty_sound) {
    clip_save(clip_of(VOICE_SINE, 440, 500, 1, 8000), "a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16);
    struct buffer wav = kit_read("a.wav");
    memcpy(wav.bytes + 4, &(uint32_t){36}, 4);
    memset(wav.bytes + 40, 0, 4);
    kit_write("unfinished.wav", wav.bytes, wav.size);
    kit_write("empty.wav", wav.bytes, 44);
    ck_assert_outcome(files_compare("empty.wav", "empty.wav"), AUDIO_UNUSABLE, "has no frames");
    ck_assert_outcome(files_compare("empty.wav", "unfinished.wav"), AUDIO_UNUSABLE,
                      "unfinished.wav: is cut short");
}
END_TEST

START_TEST(a_sound_of_no_frames_is_refused) {
    struct recipe recipe = {.features = _i ? ALL_FEATURES : 0, .selection.cut_zeros = true};
    struct clip silence = clip_new(100, 1, 8000);
    clip_extract(silence, "a.ref", recipe);
    ck_assert_outcome(clip_compare("a.ref", silence, NULL), AUDIO_ALIKE, "");
    ck_assert_outcome(clip_compare("a.ref", clip_new(0, 1, 8000), NULL), AUDIO_UNUSABLE,
                      "has no frames");
}
END_TEST

/* Its first frames have a far higher bit rate than the rest. */
static void save_mp3_without_length(const char *path, double last_hz) {
    enum {
        RATE = 44100,
        FRAMES = 3 * RATE
    };
    struct clip clip = clip_moved(clip_of(VOICE_NOISE, 0, RATE / 4, 1, RATE), 0, FRAMES);
    struct clip ending = clip_of(VOICE_SINE, last_hz, RATE / 4, 1, RATE);
    memcpy(clip_at(clip, FRAMES - ending.frames, 0), ending.samples,
           (size_t)ending.frames * sizeof(float));
    clip_save(clip, path, SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III);
    struct buffer file = kit_read(path);
    char *marker = memmem(file.bytes, file.size, "Xing", 4);
    ck_assert_ptr_nonnull(marker);
    const char *second_frame = memmem(marker, file.size / 2, file.bytes, 2);
    ck_assert_ptr_nonnull(second_frame);
    kit_write(path, second_frame, file.size - (size_t)(second_frame - file.bytes));
}

START_TEST(an_mp3_file_from_a_pipe_is_read_to_its_end) {
    save_mp3_without_length("a.mp3", 440);
    save_mp3_without_length("b.mp3", 660);
    ck_assert_int_lt(decoded("a.mp3").frames, 44100);
    ck_assert_outcome(files_compare("a.mp3", "a.mp3"), AUDIO_ALIKE, "");
    ck_assert_outcome(files_compare("a.mp3", "b.mp3"), AUDIO_DIFFERENT, "mono, 2.7");
}
END_TEST

START_TEST(joined_files_are_not_taken_for_the_first) {
    static const int joinable[] = {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III,
                                   SF_FORMAT_OGG | SF_FORMAT_VORBIS,
                                   SF_FORMAT_OGG | SF_FORMAT_OPUS};
    clip_save(clip_of(VOICE_SINE, 440, 8000, 1, 16000), "one", joinable[_i]);
    struct buffer one = kit_read("one");
    struct buffer two = {0};
    buffer_add(&two, one.bytes, one.size);
    buffer_add(&two, one.bytes, one.size);
    kit_write("two", two.bytes, two.size);
    buffer_dispose(&two);
    ck_assert_outcome(files_compare("one", "two"), AUDIO_UNUSABLE, "two: holds several streams");
}
END_TEST

START_TEST(what_is_not_audio_is_named) {
    static const char text[] = "These words are long enough to be mistaken for some samples.\n";
    static const char *const names[] = {"words.wav", "words.au", "words.ref"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        kit_write(names[i], text, sizeof text - 1);
        ck_assert(!audio_is_sound_file(names[i]));
        ck_assert_outcome(files_compare(names[i], names[i]), AUDIO_UNUSABLE, names[i]);
    }
    ck_assert_outcome(files_compare("absent.wav", "."), AUDIO_UNUSABLE,
                      "absent.wav: cannot be read");
    ck_assert_outcome(files_compare(".", "."), AUDIO_UNUSABLE, "folder");
}
END_TEST

static struct clip referenced_clip(bool with_features) {
    struct clip clip = clip_of(VOICE_PLUCKS, 311, 5000, 2, 8000);
    clip_extract(clip, "a.ref", (struct recipe){.features = with_features ? ALL_FEATURES : 0});
    return clip;
}

START_TEST(an_editor_does_a_reference_no_harm) {
    struct clip clip = referenced_clip(_i);
    struct buffer edited = {0};
    buffer_add_string(&edited, "\xEF\xBB\xBF# accepted after listening\r\n");
    for (const char *next = kit_read("a.ref").bytes; next[1]; next++) {
        buffer_format(&edited, *next == '\n' ? " \r\n\r%c" : "%c", *next);
    }
    kit_write("a.ref", edited.bytes, edited.size);
    buffer_dispose(&edited);
    ck_assert_outcome(clip_compare("a.ref", clip, NULL), AUDIO_ALIKE, "");
}
END_TEST

START_TEST(a_damaged_reference_never_passes) {
    struct clip clip = referenced_clip(_i);
    struct buffer text = kit_read("a.ref");
    for (size_t at = 0; at + 1 < text.size; at += 1 + at / 16) {
        kit_write("b.ref", text.bytes, at);
        ck_assert_outcome(clip_compare("b.ref", clip, NULL), AUDIO_UNUSABLE, "b.ref: ");
        text.bytes[at] ^= 1;
        kit_write("b.ref", text.bytes, text.size);
        text.bytes[at] ^= 1;
        ck_assert_outcome(clip_compare("b.ref", clip, NULL), AUDIO_UNUSABLE, "b.ref: ");
    }
    text.bytes[strlen("tine-audio reference ")] = '3';
    kit_write("b.ref", text.bytes, text.size);
    ck_assert_outcome(clip_compare("b.ref", clip, NULL), AUDIO_UNUSABLE, "version 1 to 2");
}
END_TEST

START_TEST(a_reference_is_a_fifth_of_the_sound_at_most) {
    static const int rates[] = {8000, 11025, 44100, 192000};
    static const int lengths[] = {1, 40, 64, 150, 400, 1100, 3000, 20000};
    int channels = 1 << _i;
    for (size_t rate = 0; rate < COUNT_OF(rates); rate++) {
        for (size_t length = 0; length < COUNT_OF(lengths); length++) {
            struct clip clip = clip_of(VOICE_NOISE, 0, lengths[length], channels, rates[rate]);
            size_t limit = (44 + 2 * (size_t)clip.frames * (size_t)channels) / 5 + 4096;
            for (int named = 0; named < 2; named++) {
                clip_extract(clip, "a.ref", (struct recipe){.features = named ? ALL_FEATURES : 0});
                ck_assert_msg(kit_read("a.ref").size <= limit,
                              "%d frames at %d Hz: %zu of %zu bytes", clip.frames, clip.rate,
                              kit_read("a.ref").size, limit);
            }
        }
    }
}
END_TEST

Suite *unit_suite(void) {
    Suite *suite = suite_create("audio files");
    TCase *tests = audio_case(suite, "files");
    tcase_add_loop_test(tests, any_format_gives_what_its_samples_give, 0, COUNT_OF(formats));
    tcase_add_loop_test(tests, a_file_that_is_cut_short_never_passes, 0, COUNT_OF(formats));
    tcase_add_test(tests, a_wav_file_from_a_pipe_is_whole);
    tcase_add_test(tests, a_header_that_hides_its_samples_is_not_an_empty_sound);
    tcase_add_loop_test(tests, a_sound_of_no_frames_is_refused, 0, 2);
    tcase_add_test(tests, an_mp3_file_from_a_pipe_is_read_to_its_end);
    tcase_add_loop_test(tests, joined_files_are_not_taken_for_the_first, 0, 3);
    tcase_add_test(tests, what_is_not_audio_is_named);
    tcase_add_loop_test(tests, an_editor_does_a_reference_no_harm, 0, 2);
    tcase_add_loop_test(tests, a_damaged_reference_never_passes, 0, 2);
    tcase_add_loop_test(tests, a_reference_is_a_fifth_of_the_sound_at_most, 0, 4);
    return suite;
}
