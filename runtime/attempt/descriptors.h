/* A fork shares the position of each open file. This gives every worker positions of its own. */
#ifndef RUNTIME_ATTEMPT_DESCRIPTORS_H
#define RUNTIME_ATTEMPT_DESCRIPTORS_H

/* In a stage that is ready: notes the regular files and folders that are open. */
void descriptors_note(void);

/* In a new worker: reopens each of them in place. */
void descriptors_unshare(void);

#endif
