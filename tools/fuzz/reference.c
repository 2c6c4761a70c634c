/* Any text as a reference: parsed, compared with a sound, and compared with itself. The checksum
 * is mended first, or next to nothing would get past it. */
#include "plugins/audio/compare.h"
#include "runtime/platform/descriptors.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    FRAMES = 300,
    RATE = 8000
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Text that starts with a comment is left as it is, to try the outer form too. */
static void write_reference(FILE *file, const char *text, size_t size) {
    if (size > 0 && text[0] == '#') {
        fwrite(text, 1, size, file);
        return;
    }
    struct line_writer writer;
    line_writer_begin(&writer, file);
    for (const char *end; (end = memchr(text, '\n', size)); text = end + 1) {
        buffer_add(&writer.line, text, (size_t)(end - text));
        line_writer_end_line(&writer);
        size -= (size_t)(end + 1 - text);
    }
    line_writer_finish(&writer);
}

static void compare_with(const char *path, bool itself) {
    static const float samples[2 * FRAMES] = {0.1F, -0.2F, 0.5F, 0.4F, [FRAMES] = -0.7F};
    struct buffer why = {0};
    struct input inputs[2] = {0};
    enum audio_verdict verdict = AUDIO_UNUSABLE;
    if (input_open(&inputs[0], path, &why) == 0 &&
        (itself ? input_open(&inputs[1], path, &why)
                : input_wrap(&inputs[1], samples, FRAMES, 2, RATE, &why)) == 0) {
        struct comparison comparison;
        verdict = audio_compare(&comparison, &inputs[0], &inputs[1], &(struct audio_options){0});
    }
    if ((verdict == AUDIO_ALIKE) != (why.size == 0)) {
        abort(); /* every failure has its reason, and only a failure has one */
    }
    input_close(&inputs[0]);
    input_close(&inputs[1]);
    buffer_dispose(&why);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = fdopen(descriptor_open_memory("reference"), "w");
    if (!file) {
        abort();
    }
    write_reference(file, (const char *)data, size);
    fflush(file);
    struct descriptor_path path = descriptor_path(fileno(file));
    compare_with(path.text, false);
    compare_with(path.text, true);
    fclose(file);
    return 0;
}
