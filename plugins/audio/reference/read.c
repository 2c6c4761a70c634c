#include "plugins/audio/reference/packing.h"
#include "plugins/audio/reference/reference.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FRAMES (INT64_C(1) << 44)
#define LARGEST_VALUE 1e37

void summary_dispose(struct summary *summary) {
    outline_dispose(&summary->outline);
    feature_set_dispose(&summary->set);
}

static int end_of_line(struct line_reader *reader) {
    return reader->line ? DAMAGED(reader, "the line is too long") : 0;
}

static int read_setting(struct line_reader *reader, const char *word, int64_t *value, int64_t low,
                        int64_t high) {
    if (line_reader_expect(reader, word) != 0 ||
        line_reader_integer(reader, value, low, high) != 0) {
        return -1;
    }
    return end_of_line(reader);
}

static int read_feature_names(struct line_reader *reader, unsigned *features) {
    if (line_reader_expect(reader, "features") != 0) {
        return -1;
    }
    for (const char *name; (name = line_reader_word(reader));) {
        int feature = feature_find(name, reader->why);
        if (feature < 0) {
            return DAMAGED(reader, "it names an unknown feature");
        }
        *features |= FEATURE_BIT(feature);
    }
    return 0;
}

static int read_selection(struct line_reader *reader, struct selection *selection, int channels) {
    int status = line_reader_expect(reader, "options");
    for (const char *word; status == 0 && (word = line_reader_word(reader));) {
        if (text_equal(word, "channel")) {
            int64_t channel = 0;
            status = line_reader_integer(reader, &channel, 0, channels - 1);
            selection->one_channel = true;
            selection->channel = (int)channel;
        } else if (text_equal(word, "cut-zeros")) {
            selection->cut_zeros = true;
        } else if (text_equal(word, "silence")) {
            status = line_reader_real(reader, &selection->silence, 0, 1);
        } else {
            status = DAMAGED(reader, "it names an unknown option");
        }
    }
    return status;
}

static int read_header(struct line_reader *reader, struct summary *summary) {
    int64_t rate = 0;
    int64_t channels = 0;
    if (read_setting(reader, "rate", &rate, MIN_RATE, MAX_RATE) != 0 ||
        read_setting(reader, "channels", &channels, 1, MAX_CHANNELS) != 0 ||
        read_selection(reader, &summary->recipe.selection, (int)channels) != 0) {
        return -1;
    }
    summary->rate = (int)rate;
    summary->channels = (int)channels;
    return read_feature_names(reader, &summary->recipe.features);
}

static int read_row(struct line_reader *reader, struct feature_set *set, enum feature feature,
                    int channel, int width) {
    double *row = feature_set_extend(set, feature, channel, width);
    double lowest = feature_kinds[feature].form == FORM_NUMBERS ? -LARGEST_VALUE : 0;
    for (int i = 0; i < width; i++) {
        if (line_reader_real(reader, &row[i], lowest, LARGEST_VALUE) != 0) {
            return -1;
        }
    }
    return end_of_line(reader);
}

static int read_feature(struct line_reader *reader, struct feature_set *set, enum feature feature,
                        int channel) {
    const struct feature_kind *kind = &feature_kinds[feature];
    int width = feature_width(feature, set->rate);
    if (kind->form != FORM_SERIES) {
        return line_reader_expect(reader, kind->name) != 0
                   ? -1
                   : read_row(reader, set, feature, channel, width);
    }
    int64_t rows = 0;
    int status = read_setting(reader, kind->name, &rows, 1, MOST_FRAMES);
    for (int64_t row = 0; status == 0 && row < rows; row++) {
        status =
            line_reader_next(reader) != 0 ? -1 : read_row(reader, set, feature, channel, width);
    }
    return status;
}

static int read_features(struct line_reader *reader, struct feature_set *set) {
    for (int channel = 0; channel < set->channels; channel++) {
        int64_t number = 0;
        int status = read_setting(reader, "channel", &number, channel, channel);
        for (int feature = 0; status == 0 && feature < FEATURE_COUNT; feature++) {
            if (set->features & FEATURE_BIT(feature)) {
                status = read_feature(reader, set, feature, channel);
            }
        }
        if (status != 0) {
            return -1;
        }
    }
    return line_reader_expect(reader, "checksum");
}

static int read_excerpt(struct line_reader *reader, const char *word, struct excerpt *excerpt,
                        int length) {
    double peak = 0;
    if (line_reader_expect(reader, word) != 0 ||
        line_reader_real(reader, &peak, 0, LARGEST_SAMPLE * 1.001) != 0) {
        return -1;
    }
    excerpt->peak = (float)peak;
    struct packer packer = {.in = reader->line ? reader->line : " "};
    pack_excerpt(&packer, excerpt, length);
    return packer_finished(&packer) ? 0 : DAMAGED(reader, "the samples make no sense");
}

static int read_channel_outline(struct line_reader *reader, const struct outline *outline,
                                struct channel_outline *of) {
    double peak = 0;
    if (line_reader_expect(reader, "totals") != 0 ||
        line_reader_real(reader, &of->sum, -LARGEST_VALUE, LARGEST_VALUE) != 0 ||
        line_reader_real(reader, &of->energy, 0, LARGEST_VALUE) != 0 ||
        line_reader_real(reader, &peak, 0, LARGEST_SAMPLE * 1.001) != 0 ||
        line_reader_integer(reader, &of->onset, 0, outline->frames) != 0 ||
        end_of_line(reader) != 0 ||
        read_excerpt(reader, "attack", &of->attack, outline->attack_length) != 0 ||
        read_excerpt(reader, "head", &of->head, outline->end_length) != 0) {
        return -1;
    }
    of->peak = (float)peak;
    return read_excerpt(reader, "tail", &of->tail, outline->end_length);
}

static int read_hiss(struct line_reader *reader, struct hiss *hiss) {
    double treble = 0;
    int64_t has_16_bits = 0;
    if (line_reader_expect(reader, "hiss") != 0 ||
        line_reader_real(reader, &treble, 0, LARGEST_SAMPLE * 1.001) != 0 ||
        line_reader_integer(reader, &has_16_bits, 0, 1) != 0) {
        return -1;
    }
    *hiss = (struct hiss){.least_treble = (float)treble, .has_16_bits = has_16_bits};
    return end_of_line(reader);
}

static int read_outline(struct reference *reference, struct outline *outline, int rate,
                        int channels) {
    struct line_reader *reader = &reference->reader;
    int64_t frames = 0;
    if (read_setting(reader, "frames", &frames, 0, MOST_FRAMES) != 0) {
        return -1;
    }
    outline_init(outline, rate, channels, frames, reader->version);
    if (read_hiss(reader, &outline->hiss) != 0) {
        return -1;
    }
    for (int channel = 0; channel < channels; channel++) {
        if (read_channel_outline(reader, outline, &outline->of[channel]) != 0) {
            return -1;
        }
    }
    layout_init(&reference->layout, outline);
    reference->previous = memory_new((size_t)reference->layout.lanes, sizeof(struct slice));
    reference->slices_offset = ftell(reader->file);
    reference->slices_line = reader->number;
    return 0;
}

int reference_open(struct reference *reference, struct summary *summary, FILE *file,
                   const char *name, struct buffer *why) {
    *reference = (struct reference){0};
    *summary = (struct summary){0};
    if (line_reader_begin(&reference->reader, file, name, why) != 0 ||
        read_header(&reference->reader, summary) != 0) {
        return -1;
    }
    int channels = summary->recipe.selection.one_channel ? 1 : summary->channels;
    if (!summary->recipe.features) {
        return read_outline(reference, &summary->outline, summary->rate, channels);
    }
    feature_set_init(&summary->set, summary->recipe.features, summary->rate, channels);
    return read_features(&reference->reader, &summary->set);
}

void reference_close(struct reference *reference) {
    free(reference->previous);
    reference->previous = NULL;
}

int reference_rewind(struct reference *reference, int64_t frames) {
    struct line_reader *reader = &reference->reader;
    if (fseek(reader->file, reference->slices_offset, SEEK_SET) != 0) {
        return PROBLEM(reader->why, reader->name, "%s", strerror(errno));
    }
    reader->number = reference->slices_line;
    reference->remaining = layout_slice_count(&reference->layout, frames);
    memset(reference->previous, 0, (size_t)reference->layout.lanes * sizeof(struct slice));
    return 0;
}

int reference_next(struct reference *reference, struct slice *lanes) {
    struct line_reader *reader = &reference->reader;
    if (reference->remaining == 0) {
        return 0;
    }
    for (int lane = 0; lane < reference->layout.lanes; lane++) {
        if (line_reader_next(reader) != 0) {
            return -1;
        }
        struct packer packer = {.in = reader->line};
        lanes[lane] = (struct slice){0};
        pack_slice(&packer, &lanes[lane], &reference->previous[lane], &reference->layout, lane);
        if (!packer_finished(&packer)) {
            return DAMAGED(reader, "the slice makes no sense");
        }
        reference->previous[lane] = lanes[lane];
    }
    bool is_last = --reference->remaining == 0;
    return is_last && line_reader_expect(reader, "checksum") != 0 ? -1 : 1;
}
