#include "runtime/platform/streams.h"

#include "runtime/platform/cxx_streams.h"
#include "runtime/support/memory.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>

enum {
    LARGE_BUFFER = 4 << 20,
    /* Among a stream's flags. */
    HAS_USERS_BUFFER = 1,
    IS_UNBUFFERED = 2,
    IS_WRITING = 0x800
};

extern FILE *_IO_list_all;

/* fflush(NULL) writes to locks even when it has nothing to do, and each page written has a cost. */
static bool may_have_buffered_output(void) {
    if (!__libc_single_threaded) {
        return true;
    }
    for (const FILE *stream = _IO_list_all; stream; stream = stream->_chain) {
        if (stream->_IO_write_ptr > stream->_IO_write_base || stream->_mode > 0) {
            return true;
        }
    }
    return false;
}

void streams_flush(void) {
    cxx_streams_flush();
    if (may_have_buffered_output()) {
        (void)fflush(NULL);
    }
}

void streams_forget_read_ahead(void) {
    for (FILE *stream = _IO_list_all; stream; stream = stream->_chain) {
        if (__freading(stream)) {
            __fpurge(stream);
        }
    }
}

void streams_forget_positions(void) {
    for (FILE *stream = _IO_list_all; stream; stream = stream->_chain) {
        if (stream->_fileno >= 0 && stream->_offset >= 0 && __fwritable(stream)) {
            stream->_offset = -1;
        }
    }
}

void streams_enlarge_buffers(int fd) {
    for (FILE *stream = _IO_list_all; stream; stream = stream->_chain) {
        bool is_chosen = stream->_flags & (HAS_USERS_BUFFER | IS_UNBUFFERED) || __flbf(stream);
        if (stream->_fileno == fd && !is_chosen && !__freadable(stream) && stream->_mode <= 0) {
            /* If either call fails, the old buffer serves. Untouched pages cost nothing. */
            char *buffer = memory_map(LARGE_BUFFER, MAP_PRIVATE);
            if (buffer && setvbuf(stream, buffer, _IOFBF, LARGE_BUFFER) == 0) {
                /* Else a stream that has written takes the new buffer to be full, and flushes it
                 * within the next line. */
                stream->_flags &= ~IS_WRITING;
            }
        }
    }
}

void stream_set_error(FILE *stream) {
    stream->_flags |= _IO_ERR_SEEN;
}

void stream_drop_buffer(FILE *stream) {
    __fpurge(stream);
}
