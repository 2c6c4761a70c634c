/* A copy of the program that `main` starts has no adapter, and would run its tests while they are
 * only to be listed. */
#ifndef RUNTIME_PROGRAM_RELAUNCH_H
#define RUNTIME_PROGRAM_RELAUNCH_H

/* From now on, an executable that is about to start itself is given up, and so is one case. */
void relaunch_forbid(void);

#endif
