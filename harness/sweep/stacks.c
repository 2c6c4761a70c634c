#include "harness/sweep/stacks.h"

#include "harness/paths.h"
#include "runtime/support/text.h"

#include <stdlib.h>

/* "file:line:column", or "(object+offset)" */
static void read_place(struct tine_frame *frame, char *place) {
    if (*place == '(') {
        place[strcspn(place, "+)")] = '\0';
        frame->object = path_name(place + 1);
        return;
    }
    char *colon = strchr(place, ':');
    if (colon) {
        *colon = '\0';
        frame->place.line = (int)strtol(colon + 1, NULL, 10);
    }
    frame->place.file = place;
}

/* "#0 0xaddress in function place", with no function if that is unknown. */
static bool read_frame(struct tine_frame *frame, char *line) {
    char *build_id = strstr(line, " (BuildId: ");
    if (build_id) {
        *build_id = '\0';
    }
    if (line[strspn(line, " ")] != '#' || !strstr(line, " 0x")) {
        return false;
    }
    char *place = strrchr(line, ' ');
    *place++ = '\0';
    const char *function = strstr(line, " in ");
    *frame = (struct tine_frame){function ? function + strlen(" in ") : "", "", NOWHERE};
    read_place(frame, place);
    return true;
}

struct stack stack_of(struct arena *arena, const struct tine_finding *failure) {
    if (failure->kind != TINE_SANITIZER || failure->frame_count > 0) {
        return (struct stack){failure->frames, failure->frame_count};
    }
    LIST(struct tine_frame) frames = {0};
    char *rest = arena_string(arena, failure->text.bytes);
    for (char *line; (line = strsep(&rest, "\n"));) {
        struct tine_frame frame;
        if (read_frame(&frame, line)) {
            LIST_ADD(arena, &frames, frame);
        } else if (frames.count > 0) {
            break;
        }
    }
    return (struct stack){frames.items, frames.count};
}
