#include "plugins/audio/likeness/findings.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static double seconds_of(const struct findings *findings, int side) {
    return (double)findings->frames[side] / findings->rate;
}

static const char *plural(double count) {
    return count == 1 ? "" : "s";
}

static void add_place(struct buffer *message, const struct findings *findings,
                      const struct finding *finding) {
    double end = fmax(seconds_of(findings, 0), seconds_of(findings, 1));
    double from = fmin(fmax(finding->from, 0), end);
    double to = fmax(fmin(finding->to, end), from);
    int decimals = to - from < 0.02 ? 3 : 2;
    if (finding->to > finding->from && to - from < 0.001) {
        buffer_format(message, ", at %.3f s", from);
    } else if (finding->to > finding->from) {
        buffer_format(message, ", %.*f to %.*f s", decimals, from, decimals, to);
    }
    if (finding->hz >= 995) {
        buffer_format(message, ", near %.3g kHz", round(finding->hz / 100) / 10);
    } else if (finding->hz > 0) {
        double step = finding->hz < 200 ? 1 : 10;
        buffer_format(message, ", near %.0f Hz", round(finding->hz / step) * step);
    }
}

static void add_loudness(struct buffer *message, const struct finding *finding) {
    double db = finding->amount;
    if (finding->to_or_from_silence) {
        buffer_format(message, "%s, at least ", db > 0 ? "new sound" : "sound is missing");
    }
    buffer_format(message, "%.*f dB %s", fabs(db) < 0.5 ? 2 : 1, fabs(db),
                  db > 0 ? "louder" : "quieter");
}

static void add_change(struct buffer *message, const struct findings *findings,
                       enum finding_kind kind, const struct finding *finding) {
    double size = fabs(finding->amount);
    bool up = finding->amount > 0;
    switch (kind) {
    case FOUND_SWAP:
        buffer_add_string(message, "swapped, it has the sound of ");
        buffer_add_string(message, findings->channels == 2 ? "the " : "");
        message_add_channel(message, findings->names, (int)finding->amount);
        break;
    case FOUND_POLARITY:
        buffer_add_string(message, "polarity is inverted");
        break;
    case FOUND_BITS:
        buffer_format(message, "requantised to %.0f bits", size);
        break;
    case FOUND_DROPOUT:
        buffer_format(message, "a dropout of %.0f samples", size);
        break;
    case FOUND_DELAY:
        buffer_format(message, "%.0f sample%s %s", size, plural(size), up ? "late" : "early");
        break;
    case FOUND_RESIDUAL:
        buffer_format(message, "the samples differ by about %.0f dBFS, which is more than rounding",
                      finding->amount);
        break;
    case FOUND_ONSET:
        buffer_format(message, "the first strong onset comes %.1f ms %s", size * 1000,
                      up ? "later" : "earlier");
        break;
    case FOUND_DC:
        buffer_format(message, "DC offset moved by %+.4f", finding->amount);
        break;
    case FOUND_TUNING:
        buffer_format(message, "about %.0f cent%s %s", size, plural(round(size)),
                      up ? "sharp" : "flat");
        break;
    case FOUND_PITCH:
        buffer_format(message, "%.0f cents %s", size, up ? "sharp" : "flat");
        break;
    case FOUND_EDGE:
        buffer_format(message, up ? "a click or edge, %.1f dB sharper" : "an edge, %.1f dB softer",
                      size);
        break;
    case FOUND_PEAK:
        buffer_format(message, "the peak is %.1f dB %s", size,
                      up ? "higher" : "lower, as if clipped");
        break;
    case FOUND_WAVEFORM:
        buffer_add_string(message, "the wave has another shape, phase or polarity");
        break;
    default:
        buffer_add_string(
            message, kind == FOUND_POWER && finding->amount <= DROPOUT_DB ? "a dropout, " : "");
        add_loudness(message, finding);
        buffer_add_string(message, kind == FOUND_LEVEL ? " overall" : "");
    }
}

static void add_other_lanes(struct buffer *message, const struct findings *findings,
                            enum finding_kind kind, int worst) {
    int others = 0;
    int other = 0;
    for (int lane = 0; lane < findings->channels; lane++) {
        if (lane != worst && findings_reported(findings, lane, kind)) {
            others++;
            other = lane;
        }
    }
    if (others == 1) {
        buffer_add_string(message, " (");
        message_add_channel(message, findings->names, other);
        buffer_add_string(message, " differs too)");
    } else if (others > 1) {
        buffer_format(message, " (%d more channels differ too)", others);
    }
}

static void add_line(struct buffer *message, const struct findings *findings,
                     enum finding_kind kind) {
    int lane = findings_worst_lane(findings, kind);
    if (lane >= 0) {
        message_break(message);
        message_add_channel(message, findings->names, lane);
        add_place(message, findings, &findings->of[lane][kind]);
        buffer_add_string(message, ": ");
        add_change(message, findings, kind, &findings->of[lane][kind]);
        add_other_lanes(message, findings, kind, lane);
    }
}

static void add_length(struct buffer *message, const struct findings *findings) {
    int64_t growth = findings->frames[1] - findings->frames[0];
    const char *how = growth < 0 ? "shorter" : "longer";
    if (llabs(growth) * 1000 >= findings->rate) {
        message_break(message);
        buffer_format(message, "the sound is %s: %.3f s, expected %.3f s", how,
                      seconds_of(findings, 1), seconds_of(findings, 0));
    } else if (growth != 0) {
        message_break(message);
        buffer_format(message, "the sound is %" PRId64 " sample%s %s", imaxabs(growth),
                      plural((double)llabs(growth)), how);
    }
}

void findings_describe(struct buffer *message, const struct findings *findings) {
    int foremost = findings_foremost(findings);
    if (foremost == FINDING_KINDS) {
        return;
    }
    add_line(message, findings, foremost);
    for (int kind = 0; kind < FINDING_KINDS; kind++) {
        if (kind != foremost) {
            add_line(message, findings, kind);
        }
    }
    add_length(message, findings);
}
