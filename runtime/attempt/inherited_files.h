/* Files that a wide fixture has left open. A fork shares the position in each. That is right for
 * output, which must follow what is there, and wrong for input, which every case reads anew. */
#ifndef RUNTIME_ATTEMPT_INHERITED_FILES_H
#define RUNTIME_ATTEMPT_INHERITED_FILES_H

#include <stdbool.h>
#include <stddef.h>

/* In a stage that is ready. Returns what could not be given to its workers, or NULL. */
const char *inherited_files_note(int own_socket);

/* The noted files that are there to be added to. */
struct outputs {
    const int *descriptors; /* rising */
    size_t count;
    bool has_new; /* this stage has opened some */
};

struct outputs inherited_files_outputs(void);

/* In a new worker. If it cannot, it fails the case and returns false. */
bool inherited_files_take_up(void);

/* Before the teardown, in the stage: goes back to its places, or on to what cases have added. */
void inherited_files_catch_up(void);

#endif
