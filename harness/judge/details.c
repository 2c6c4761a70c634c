#include "harness/judge/details.h"

#include <stdlib.h>
#include <string.h>

static LIST(struct details *) kept;

struct details *details_new(void) {
    struct details *details = memory_new(1, sizeof *details);
    details->out = (struct tine_text){"", 0};
    details->err = details->out;
    details->tmp_path = "";
    details->reason = "";
    return details;
}

void details_free(struct details *details) {
    if (details) {
        arena_dispose(&details->arena);
        free(details);
    }
}

struct details *details_keep(struct details *details) {
    LIST_ADD(lasting, &kept, details);
    return details;
}

struct tine_finding *details_add(struct details *details, enum tine_finding_kind kind,
                                 enum tine_phase phase, const char *subject, const char *format,
                                 ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&details->arena, format, arguments);
    va_end(arguments);
    LIST_ADD(&details->arena, &details->findings,
             {.kind = kind,
              .phase = phase,
              .subject = arena_string(&details->arena, subject),
              .place = NOWHERE,
              .text = {text, strlen(text)}});
    return &details->findings.items[details->findings.count - 1];
}

static void append(struct arena *arena, struct tine_text *text, struct tine_text more) {
    if (more.size > 0) {
        char *joined = arena_alloc(arena, text->size + more.size + 1);
        memcpy(mempcpy(joined, text->bytes, text->size), more.bytes, more.size);
        *text = (struct tine_text){joined, text->size + more.size};
    }
}

void details_add_output(struct details *details, struct tine_text out, struct tine_text err) {
    append(&details->arena, &details->out, out);
    append(&details->arena, &details->err, err);
}

void details_merge(struct details *details, const struct details *lasting_details) {
    LIST_ADD_ALL(&details->arena, &details->findings, &lasting_details->findings);
    details_add_output(details, lasting_details->out, lasting_details->err);
    if (!*details->tmp_path) {
        details->tmp_path = lasting_details->tmp_path;
    }
}

struct tine_finding *details_find(const struct details *details, enum tine_finding_kind kind) {
    for (size_t i = 0; i < details->findings.count; i++) {
        if (details->findings.items[i].kind == kind) {
            return &details->findings.items[i];
        }
    }
    return NULL;
}

struct tine_finding *details_first_failure(const struct details *details) {
    for (size_t i = 0; i < details->findings.count; i++) {
        if (tine_finding_fails(details->findings.items[i].kind)) {
            return &details->findings.items[i];
        }
    }
    return NULL;
}
