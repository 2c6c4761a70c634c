/* The C library's open streams, all of them. */
#ifndef RUNTIME_PLATFORM_STREAMS_H
#define RUNTIME_PLATFORM_STREAMS_H

#include <stdio.h>

/* Writes what stdio and C++ hold back. Where there is nothing, it makes no system call and writes
 * to no memory. A full disk is the test's to notice. */
void streams_flush(void);

/* In a forked child: exit() would seek back over what each stream has read ahead, and the parent
 * shares that position. */
void streams_forget_read_ahead(void);

/* A stream that has sought remembers its position, and would not see another process move it. */
void streams_forget_positions(void);

/* Gives the streams that only write to that descriptor, and whose buffer libc has chosen, a far
 * larger one. Then they seldom write unasked, which they would do in the middle of a line. */
void streams_enlarge_buffers(int fd);

/* Makes ferror() true of one stream. */
void stream_set_error(FILE *stream);

/* Forgets what it has yet to write. */
void stream_drop_buffer(FILE *stream);

#endif
