/* Pixels, lettering and a PNG file. */
#ifndef PLUGINS_AUDIO_PICTURE_CANVAS_H
#define PLUGINS_AUDIO_PICTURE_CANVAS_H

#include "runtime/support/buffer.h"

#include <stdint.h>

enum {
    TICK = 5,
    LETTER_WIDTH = 12,
    LETTER_HEIGHT = 14 /* without descenders */
};

struct colour {
    uint8_t red;
    uint8_t green;
    uint8_t blue;
};

static const struct colour ink = {30, 30, 30};
static const struct colour expected_colour = {150, 165, 190};
static const struct colour actual_colour = {200, 50, 30};

struct box {
    int x;
    int y;
    int width;
    int height;
};

struct canvas {
    int width;
    int height;
    struct colour *pixels;
};

/* How much of a text, in halves, lies to the left of its position. */
enum text_anchor {
    ANCHOR_LEFT,
    ANCHOR_CENTRE,
    ANCHOR_RIGHT
};

/* The canvas starts white. What falls outside it is dropped. */
void canvas_init(struct canvas *canvas, int width, int height);
void canvas_dispose(struct canvas *canvas);
void canvas_fill(struct canvas *canvas, struct box box, struct colour colour);
void canvas_frame(struct canvas *canvas, struct box box, struct colour colour);

/* Writes up to the first newline; `y` is the middle of the letters. */
void canvas_text(struct canvas *canvas, int x, int y, enum text_anchor anchor, struct colour colour,
                 const char *text);

/* A tick and its text, on the left side of a box. */
void canvas_label_left(struct canvas *canvas, struct box box, int y, const char *text);

int canvas_save(const struct canvas *canvas, const char *path, struct buffer *why);

#endif
