#include "plugins/audio/picture/canvas.h"

#include "plugins/audio/picture/font.h"
#include "plugins/audio/signal/draft.h"
#include "plugins/audio/signal/numbers.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    DOT = 2
};

void canvas_init(struct canvas *canvas, int width, int height) {
    size_t count = (size_t)width * (size_t)height;
    *canvas = (struct canvas){width, height, memory_new(count, sizeof(struct colour))};
    memset(canvas->pixels, 0xFF, count * sizeof(struct colour));
}

void canvas_dispose(struct canvas *canvas) {
    free(canvas->pixels);
    canvas->pixels = NULL;
}

void canvas_fill(struct canvas *canvas, struct box box, struct colour colour) {
    for (int64_t y = most(box.y, 0); y < least(box.y + box.height, canvas->height); y++) {
        for (int64_t x = most(box.x, 0); x < least(box.x + box.width, canvas->width); x++) {
            canvas->pixels[y * canvas->width + x] = colour;
        }
    }
}

void canvas_frame(struct canvas *canvas, struct box box, struct colour colour) {
    canvas_fill(canvas, (struct box){box.x - 1, box.y - 1, box.width + 2, 1}, colour);
    canvas_fill(canvas, (struct box){box.x - 1, box.y + box.height, box.width + 2, 1}, colour);
    canvas_fill(canvas, (struct box){box.x - 1, box.y, 1, box.height}, colour);
    canvas_fill(canvas, (struct box){box.x + box.width, box.y, 1, box.height}, colour);
}

void canvas_text(struct canvas *canvas, int x, int y, enum text_anchor anchor, struct colour colour,
                 const char *text) {
    int length = (int)strcspn(text, "\n");
    x -= length * LETTER_WIDTH * (int)anchor / 2;
    y -= LETTER_HEIGHT / 2;
    for (int i = 0; i < length; i++, x += LETTER_WIDTH) {
        for (int row = 0; row < GLYPH_ROWS; row++) {
            const char *dots = font_row(text[i], row);
            for (int column = 0; column < GLYPH_COLUMNS; column++) {
                if (dots[column] == '#') {
                    canvas_fill(canvas, (struct box){x + column * DOT, y + row * DOT, DOT, DOT},
                                colour);
                }
            }
        }
    }
}

void canvas_label_left(struct canvas *canvas, struct box box, int y, const char *text) {
    canvas_fill(canvas, (struct box){box.x - TICK, y, TICK, 1}, ink);
    canvas_text(canvas, box.x - 2 * TICK, y, ANCHOR_RIGHT, ink, text);
}

int canvas_save(const struct canvas *canvas, const char *path, struct buffer *why) {
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)canvas->width,
        .height = (png_uint_32)canvas->height,
        .format = PNG_FORMAT_RGB,
        .flags = PNG_IMAGE_FLAG_FAST,
    };
    struct draft draft;
    int status = draft_open(&draft, path, why);
    if (status == 0 && !png_image_write_to_stdio(&image, draft.file, 0, canvas->pixels, 0, NULL)) {
        status = PROBLEM(why, path, "cannot be written: %s", image.message);
    }
    return draft_close(&draft, status);
}
