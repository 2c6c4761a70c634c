#include "runtime/case/latest_notes.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_NOTES = 4,
    LONGEST_NOTE = 200
};

struct note {
    const void *key;
    bool is_new;
    char text[LONGEST_NOTE];
};

/* Oldest first, which in nested loops is outermost first. */
static __thread struct {
    int64_t case_began;
    size_t count;
    struct note notes[MOST_NOTES];
} latest __attribute__((tls_model("initial-exec")));

static void forget_other_cases(void) {
    if (latest.case_began != current.began) {
        latest.case_began = current.began;
        latest.count = 0;
    }
}

/* The notes that came after this key's last belong to its last turn, and go with it. */
void latest_notes_set(const void *key, const char *format, va_list arguments) {
    forget_other_cases();
    size_t index = 0;
    while (index < latest.count && latest.notes[index].key != key) {
        index++;
    }
    if (index == MOST_NOTES) {
        memmove(latest.notes, latest.notes + 1, --index * sizeof *latest.notes);
    }
    struct note *note = &latest.notes[index];
    note->key = key;
    note->is_new = true;
    vsnprintf(note->text, sizeof note->text, format, arguments);
    latest.count = index + 1;
}

void latest_notes_publish(void) {
    forget_other_cases();
    for (size_t i = 0; i < latest.count; i++) {
        if (latest.notes[i].is_new) {
            latest.notes[i].is_new = false;
            journal_add(&(struct entry){.kind = TINE_NOTE_TEXT}, "%s", latest.notes[i].text);
        }
    }
}
