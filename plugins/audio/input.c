#include "plugins/audio/input.h"

#include "plugins/audio/features/measure.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <sys/stat.h>

static int system_problem(const struct input *input) {
    return PROBLEM(input->why, input->name, "cannot be read: %s", strerror(errno));
}

/* An input is read more than once, so what comes down a pipe is kept in a nameless file. */
static int spool(struct input *input) {
    FILE *pipe = input->file;
    input->file = tmpfile();
    bool copied = input->file != NULL;
    char bytes[16384];
    for (size_t size; copied && (size = fread(bytes, 1, sizeof bytes, pipe)) > 0;) {
        copied = fwrite(bytes, 1, size, input->file) == size;
    }
    int status = copied && !ferror(pipe) && fflush(input->file) == 0 ? 0 : system_problem(input);
    fclose(pipe);
    if (status == 0) {
        input->spool_path = descriptor_path(fileno(input->file));
    }
    return status;
}

static int open_file(struct input *input, const char *path) {
    input->file = fopen(path, "rbe");
    struct stat status;
    if (!input->file || fstat(fileno(input->file), &status) != 0) {
        return system_problem(input);
    }
    if (S_ISFIFO(status.st_mode)) {
        return spool(input);
    }
    if (!S_ISREG(status.st_mode)) {
        return PROBLEM(input->why, input->name, "is not a file but a folder or a device");
    }
    return status.st_size == 0 ? PROBLEM(input->why, input->name, "the file is empty") : 0;
}

int input_open(struct input *input, const char *path, struct buffer *why) {
    *input = (struct input){.name = path, .why = why};
    path = text_equal(path, "-") ? "/dev/stdin" : path;
    if (open_file(input, path) != 0) {
        return -1;
    }
    path = input->spool_path.text[0] ? input->spool_path.text : path;
    input->is_reference = lines_recognised(input->file);
    if (input->is_reference) {
        return reference_open(&input->reference, &input->summary, input->file, input->name, why);
    }
    if (text_ends_with(input->name, ".ref") && !sound_recognised(path)) {
        return PROBLEM(why, input->name, "is not a reference, or its first line is damaged");
    }
    return sound_open(&input->sound, path, input->name, why);
}

int input_wrap(struct input *input, const float *samples, size_t frames, int channels, int rate,
               struct buffer *why) {
    *input = (struct input){.name = "the sound", .why = why};
    return sound_wrap(&input->sound, samples, frames, channels, rate, input->name, why);
}

void input_close(struct input *input) {
    slicer_dispose(&input->slicer);
    summary_dispose(&input->summary);
    reference_close(&input->reference);
    sound_close(&input->sound);
    if (input->file) {
        fclose(input->file);
        input->file = NULL;
    }
}

static bool same_selection(const struct selection *a, const struct selection *b) {
    return a->one_channel == b->one_channel && a->channel == b->channel &&
           a->cut_zeros == b->cut_zeros && a->silence == b->silence;
}

static int check_reference(const struct input *input, const struct recipe *recipe) {
    const struct recipe *held = &input->summary.recipe;
    if (!same_selection(&held->selection, &recipe->selection)) {
        return PROBLEM(input->why, input->name,
                       "was made with another channel, trimming or silence threshold");
    }
    for (int feature = 0; feature < FEATURE_COUNT; feature++) {
        if (recipe->features & ~held->features & FEATURE_BIT(feature)) {
            return PROBLEM(input->why, input->name, "does not hold the feature %s",
                           feature_kinds[feature].name);
        }
    }
    if (held->features && !recipe->features) {
        return PROBLEM(input->why, input->name,
                       "holds named features, not what the default comparison needs");
    }
    return 0;
}

/* Before any trimming: silence is a sound. */
static int require_frames(struct sound *sound) {
    float sample = 0;
    int64_t frames = sound_read_channel(sound, 0, 0, 1, &sample);
    if (frames == 0) {
        return PROBLEM(sound->why, sound->name, "has no frames, so there is nothing to compare");
    }
    return frames < 0 ? -1 : 0;
}

static int survey_sound(struct input *input, struct survey *survey, int workers) {
    struct sound *sound = &input->sound;
    const struct recipe *recipe = &input->summary.recipe;
    sound_select_all(sound);
    if (require_frames(sound) != 0 || selection_apply(&recipe->selection, sound) != 0) {
        return -1;
    }
    if (!recipe->features) {
        return survey_take(survey, sound, 0);
    }
    survey_init(survey, sound->channels, recipe->selection.silence);
    feature_set_init(&input->summary.set, recipe->features, sound->rate, sound->channels);
    return features_measure(&input->summary.set, survey, sound, workers);
}

enum audio_verdict input_summarise(struct input *input, const struct recipe *recipe, int workers) {
    if (input->is_reference) {
        return check_reference(input, recipe) == 0 ? AUDIO_ALIKE : AUDIO_UNUSABLE;
    }
    struct summary *summary = &input->summary;
    struct sound *sound = &input->sound;
    summary_dispose(summary);
    *summary = (struct summary){
        .recipe = *recipe, .rate = sound->rate, .channels = sound->stored.channels};
    struct survey survey = {0};
    enum audio_verdict verdict = AUDIO_UNUSABLE;
    if (survey_sound(input, &survey, workers) == 0) {
        if (survey_require_finite(&survey, sound) != 0) {
            verdict = AUDIO_DIFFERENT;
        } else if (recipe->features || outline_take(&summary->outline, sound, &survey) == 0) {
            verdict = AUDIO_ALIKE;
        }
    }
    survey_dispose(&survey);
    return verdict;
}

int input_start_slices(struct input *input, const struct layout *layout, struct shift shift,
                       int workers) {
    int64_t frames = input->summary.outline.frames;
    if (input->is_reference) {
        return reference_rewind(&input->reference, frames);
    }
    slicer_dispose(&input->slicer);
    slicer_init(&input->slicer, &input->sound, frames, layout, shift, workers);
    return 0;
}

int input_next_slices(struct input *input, struct slice *lanes) {
    return input->is_reference ? reference_next(&input->reference, lanes)
                               : slicer_next(&input->slicer, lanes);
}
