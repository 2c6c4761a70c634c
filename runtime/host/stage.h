/* A stage is a worker that holds a loaded file or a wide fixture, and forks those who use it. */
#ifndef RUNTIME_HOST_STAGE_H
#define RUNTIME_HOST_STAGE_H

/* In a new worker that is to be a stage, with its connection to the runner. */
void stage_adopt(int socket);

/* Carries out the current order, serves, tears down and exits. */
_Noreturn void stage_main(void);

/* Forks a keeper for each request until the runner has no more, and waits for them to end. */
void stage_serve(int socket);

#endif
