#include "harness/judge/forks.h"

#include "harness/events/events.h"
#include "runtime/support/text.h"

struct cause {
    const char *text;
    size_t count;
};

static LIST(struct cause) causes;
static size_t total;
static size_t rewound;

void forks_count(const char *cause) {
    total++;
    if (!*cause) {
        rewound++;
        return;
    }
    for (size_t i = 0; i < causes.count; i++) {
        if (text_equal(causes.items[i].text, cause)) {
            causes.items[i].count++;
            return;
        }
    }
    LIST_ADD(lasting, &causes, ((struct cause){arena_string(lasting, cause), 1}));
}

static int by_falling_count(const void *left, const void *right) {
    const struct cause *first = left;
    const struct cause *second = right;
    if (first->count != second->count) {
        return first->count > second->count ? -1 : 1;
    }
    return strcmp(first->text, second->text);
}

void forks_tell(void) {
    if (causes.count == 0) {
        return;
    }
    LIST_SORT(&causes, by_falling_count);
    struct buffer list = {0};
    for (size_t i = 0; i < causes.count; i++) {
        buffer_format(&list, "%s%s (%zu)", i > 0 ? ", " : "", causes.items[i].text,
                      causes.items[i].count);
    }
    events_notify(TINE_NOTICE_INFO, "", "%zu of %zu case%s rewound; forks were due to: %s", rewound,
                  total, text_plural(total), buffer_string(&list));
    buffer_dispose(&list);
}
