/* Running a processor a block at a time, and ASSERT_ANY_BLOCK_SIZE.
 *
 * The processor is the test's own code, which may end the case at any point. So it runs outside any
 * `struct call`, in memory that the scope frees. */
#include "plugins/audio/library/part.h"
#include "plugins/audio/measurement/difference.h"
#include "plugins/audio/signal/numbers.h"

#include <string.h>

enum {
    SPARE_SECONDS = 10, /* for a tail */
    FEWEST_FRAMES = 64
};

/* Around the usual sizes of vectors and of inner buffers. */
static const size_t block_sizes[] = {1, 2, 3, 7, 16, 31, 64, 100, 128, 257, 512, 1000, 4096};

/* Blocks take these sizes in turn, but none more than `largest`. */
struct cutting {
    const size_t *sizes;
    size_t count;
    size_t largest;
};

struct rig {
    tine_site site;
    const struct tine_processor *processor;
    const struct tine_audio *input;
    struct tine_audio *block;
    size_t room; /* in an output */
};

static struct tine_audio *new_output(const struct rig *rig) {
    const struct tine_processor *processor = rig->processor;
    struct tine_audio *output = tine_audio_new(
        rig->room, processor->output_channels ? processor->output_channels : rig->input->channels,
        processor->output_rate ? processor->output_rate : rig->input->rate);
    output->frames = 0;
    return output;
}

static struct rig rig_of(tine_site site, const struct tine_processor *processor,
                         const struct tine_audio *input) {
    if (!processor || !processor->process || processor->output_rate < 0) {
        tine_fail(site, "the processor needs a .process, and an .output_rate of 0 or more");
    }
    double rate = processor->output_rate ? processor->output_rate : input->rate;
    double seconds = (double)input->frames / input->rate;
    struct tine_audio *block = tine_audio_new(input->frames, input->channels, input->rate);
    return (struct rig){site, processor, input, block,
                        (size_t)((2 * seconds + SPARE_SECONDS) * rate)};
}

/* A copy with nothing after it. In the input itself, a processor that read past its block would
 * find the right samples. */
static const float *isolate(const struct rig *rig, size_t start, size_t frames) {
    size_t channels = (size_t)rig->input->channels;
    float *block = rig->block->samples + (rig->input->frames - frames) * channels;
    return memcpy(block, rig->input->samples + start * channels, frames * channels * sizeof *block);
}

static float *end_of(const struct tine_audio *sound) {
    return sound->samples + sound->frames * (size_t)sound->channels;
}

static void add_written(const struct rig *rig, struct tine_audio *output, size_t written) {
    if (written >= rig->room - output->frames) {
        tine_fail(rig->site,
                  "the processor returned %zu frames, which fills its room: twice the input's "
                  "length and %d s; is .output_rate right?",
                  written, SPARE_SECONDS);
    }
    output->frames += written;
}

static void run(const struct rig *rig, struct cutting cutting, struct tine_audio *output) {
    const struct tine_processor *processor = rig->processor;
    memset(output->samples, 0, (size_t)(end_of(output) - output->samples) * sizeof(float));
    output->frames = 0;
    void *state = processor->start ? processor->start(processor->settings) : processor->settings;
    for (size_t start = 0, turn = 0; start < rig->input->frames; turn++) {
        size_t frames = cutting.sizes[turn % cutting.count];
        frames = frames < cutting.largest ? frames : cutting.largest;
        frames = frames < rig->input->frames - start ? frames : rig->input->frames - start;
        add_written(rig, output,
                    processor->process(state, isolate(rig, start, frames), frames, end_of(output),
                                       rig->room - output->frames));
        start += frames;
    }
    if (processor->finish) {
        add_written(rig, output,
                    processor->finish(state, end_of(output), rig->room - output->frames));
    }
}

struct tine_audio *tine_audio_process(const struct tine_processor *processor,
                                      const struct tine_audio *input, size_t block) {
    if (block == 0) {
        tine_fail(SITE_OF(tine_audio_process), "a block must have at least 1 frame");
    }
    struct rig rig = rig_of(SITE_OF(tine_audio_process), processor, tine_audio_copy(input));
    struct tine_audio *output = new_output(&rig);
    run(&rig, (struct cutting){&block, 1, block}, output);
    return output;
}

struct block_check {
    struct rig rig;
    size_t largest;
    double db;
    struct tine_audio *expected;
    struct tine_audio *actual;
};

static int take_options(struct block_check *check, const struct tine_block_options *options,
                        size_t frames, struct buffer *why) {
    if (frames < FEWEST_FRAMES) {
        return PROBLEM(why, "the input", "needs at least %d frames to be cut up", FEWEST_FRAMES);
    }
    if (!(options->largest >= 2 || !is_set(options->largest))) {
        return PROBLEM(why, ".largest", "must be at least 2 frames");
    }
    check->largest =
        is_set(options->largest) ? (size_t)fmin(options->largest, (double)frames) : frames;
    check->db = is_set(options->below) ? options->below : NO_DIFFERENCE_DB;
    return difference_check_limit(check->db, ".below", why);
}

/* Returns NULL after it has failed the assertion. */
static struct tine_audio *take_input(struct block_check *check, tine_site site,
                                     struct tine_sound source,
                                     const struct tine_block_options *options) {
    struct call call;
    call_begin(&call, site);
    struct part part;
    struct tine_audio *input = NULL;
    bool usable = part_open(&part, &call, source, WHOLE_SOUND) == 0 &&
                  call_read(&input, &part.input.sound) == 0 &&
                  take_options(check, options, input->frames, &call.why) == 0;
    part_close(&part);
    return call_proceed(&call, usable) ? input : NULL;
}

static int require_sound(const struct part *part, double db) {
    for (int channel = 0; channel < part->input.sound.channels; channel++) {
        if (survey_peak(&part->survey.channels[channel]) > pow(10, db / 20)) {
            return 0;
        }
    }
    return PROBLEM(part->input.why, "the output", "is silent, so no difference could show");
}

/* Fails the assertion unless the output is the expected one. `how` starts the message. */
static bool agrees(const struct block_check *check, struct cutting cutting, const char *how) {
    run(&check->rig, cutting, check->actual);
    struct call call;
    call_begin(&call, check->rig.site);
    struct part is = {0};
    struct part was = {0};
    bool same = part_open(&was, &call, tine_sound_in_memory(check->expected), WHOLE_SOUND) == 0 &&
                require_sound(&was, check->db) == 0;
    if (same) {
        buffer_format(&call.why, "%s, against blocks of %zu:", how, check->largest);
        same = part_open(&is, &call, tine_sound_in_memory(check->actual), WHOLE_SOUND) == 0 &&
               difference_judge(&is.input.sound, &was.input.sound, check->db) == AUDIO_ALIKE;
    }
    part_close(&is);
    part_close(&was);
    return call_proceed(&call, same);
}

void tine_blocks_agree(tine_site site, const struct tine_processor *processor,
                       struct tine_sound input, const struct tine_block_options *options) {
    static const size_t uneven[] = {5, 128, 1, 33, 512, 2, 64, 1021, 17};
    struct block_check check = {0};
    const struct tine_audio *sound = take_input(&check, site, input, options);
    if (!sound) {
        return;
    }
    check.rig = rig_of(site, processor, sound);
    check.expected = new_output(&check.rig);
    check.actual = new_output(&check.rig);
    struct cutting largest = {&check.largest, 1, check.largest};
    run(&check.rig, largest, check.expected);
    bool same = agrees(&check, largest, "a second run from .start, with the same blocks");
    for (size_t i = 0; same && i < COUNT_OF(block_sizes) && block_sizes[i] < check.largest; i++) {
        same = agrees(&check, (struct cutting){&block_sizes[i], 1, check.largest},
                      tine_format("blocks of %zu", block_sizes[i]));
    }
    if (same && agrees(&check, (struct cutting){uneven, COUNT_OF(uneven), check.largest},
                       "blocks of changing size")) {
        tine_check(site, true, "%s", "");
    }
}
