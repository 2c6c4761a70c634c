/* ASSERT_RESPONSE_MASK. */
#include "plugins/audio/library/part.h"
#include "plugins/audio/measurement/response.h"
#include "plugins/audio/signal/numbers.h"

enum {
    HIGHEST_USEFUL_LIMIT_DB = 40
};

struct mask {
    struct call call;
    struct part output;
    struct part input;
    double from_hz;
    double to_hz;
    double above;
    double below;
};

static int take_limits(struct mask *mask, const struct tine_mask_options *options) {
    mask->above = is_set(options->above) ? options->above : -INFINITY;
    mask->below = is_set(options->below) ? options->below : INFINITY;
    if (!(mask->above < mask->below)) {
        return PROBLEM(&mask->call.why, "the mask", "no gain is above %g and below %g dB",
                       mask->above, mask->below);
    }
    if (mask->above <= SILENCE_DB && mask->below >= HIGHEST_USEFUL_LIMIT_DB) {
        return PROBLEM(&mask->call.why, "the mask",
                       "would let almost any gain pass; give .above, or a .below of less than %d "
                       "dB, which is negative for a stop band",
                       HIGHEST_USEFUL_LIMIT_DB);
    }
    return 0;
}

static int open_sounds(struct mask *mask, struct tine_sound output, struct tine_sound input,
                       double channel) {
    struct part_bounds bounds = {channel, TINE_UNSET, TINE_UNSET};
    if (part_open(&mask->output, &mask->call, output, bounds) != 0 ||
        part_open(&mask->input, &mask->call, input, WHOLE_SOUND) != 0) {
        return -1;
    }
    int inputs = mask->input.input.sound.channels;
    int outputs = mask->output.input.sound.stored.channels;
    if (inputs != 1 && inputs != outputs) {
        return PROBLEM(&mask->call.why, "the input", "has %d channels, but the output has %d",
                       inputs, outputs);
    }
    return 0;
}

/* Returns -1 if the gain cannot be measured, and clears `*fits` if it breaks a limit. */
static int check_channel(struct mask *mask, int channel, bool *fits) {
    bool is_shared = mask->input.input.sound.channels == 1;
    int source = is_shared ? 0 : mask->output.input.sound.first_channel + channel;
    struct wave output;
    struct wave input;
    struct response_range range;
    if (part_wave(&mask->output, channel, &output) != 0 ||
        part_wave(&mask->input, source, &input) != 0 ||
        response_range(&range, output, input, mask->from_hz, mask->to_hz, &mask->call.why) != 0) {
        return -1;
    }
    if (range.lowest.db < mask->above) {
        part_complain(&mask->output, channel, -1, "the gain falls to %.4f dB at %g Hz, below %g dB",
                      range.lowest.db, range.lowest.hz, mask->above);
        *fits = false;
    }
    if (range.highest.db > mask->below) {
        part_complain(&mask->output, channel, -1, "the gain rises to %.4f dB at %g Hz, above %g dB",
                      range.highest.db, range.highest.hz, mask->below);
        *fits = false;
    }
    return 0;
}

void tine_response_fits(tine_site site, struct tine_sound output, struct tine_sound input,
                        double from_hz, double to_hz, const struct tine_mask_options *options) {
    struct mask mask = {.from_hz = from_hz, .to_hz = to_hz};
    call_begin(&mask.call, site);
    bool measured = take_limits(&mask, options) == 0 &&
                    open_sounds(&mask, output, input, options->channel) == 0;
    bool fits = true;
    for (int channel = 0; measured && channel < mask.output.input.sound.channels; channel++) {
        measured = check_channel(&mask, channel, &fits) == 0;
    }
    part_close(&mask.output);
    part_close(&mask.input);
    call_check(&mask.call, measured && fits);
}
