/* C++'s streams have buffers of their own, which stdio knows nothing of. A fork would copy what
 * they hold, and _exit() would lose it. */
#ifndef RUNTIME_PLATFORM_CXX_STREAMS_H
#define RUNTIME_PLATFORM_CXX_STREAMS_H

/* To be called when new objects are relocated. From then on their file streams are known, and cout
 * goes through stdout whatever sync_with_stdio() is told. Returns 0, or -1 with errno set. */
int cxx_streams_watch(void);

/* The same at the program's start. What it has loaded by then stays, and is not looked at again. */
int cxx_streams_watch_for_good(void);

void cxx_streams_flush(void);

#endif
