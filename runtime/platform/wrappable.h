/* The symbols of the C and C++ libraries through which a program allocates, does I/O and opens
 * descriptors, and how each of them fails. */
#ifndef RUNTIME_PLATFORM_WRAPPABLE_H
#define RUNTIME_PLATFORM_WRAPPABLE_H

/* Each is X(symbol, the function that it stands for, members of struct wrapped...). Arguments count
 * from 1. */
#define WRAPPABLE_ALLOCATORS(X)                                     \
    X(malloc, malloc, FAILS_WITH_ZERO)                              \
    X(calloc, calloc, FAILS_WITH_ZERO)                              \
    X(realloc, realloc, FAILS_WITH_ZERO, .resizes = true)           \
    X(reallocarray, reallocarray, FAILS_WITH_ZERO, .resizes = true) \
    X(aligned_alloc, aligned_alloc, FAILS_WITH_ZERO)                \
    X(memalign, memalign, FAILS_WITH_ZERO)                          \
    X(posix_memalign, posix_memalign, FAILS_WITH_ERROR)             \
    X(valloc, valloc, FAILS_WITH_ZERO)                              \
    X(strdup, strdup, FAILS_WITH_ZERO)                              \
    X(__strdup, strdup, FAILS_WITH_ZERO)                            \
    X(strndup, strndup, FAILS_WITH_ZERO)                            \
    X(__strndup, strndup, FAILS_WITH_ZERO)                          \
    X(wcsdup, wcsdup, FAILS_WITH_ZERO)                              \
    X(vasprintf, vasprintf, FAILS_WITH_MINUS_ONE)                   \
    X(__vasprintf_chk, vasprintf, FAILS_WITH_MINUS_ONE)             \
    X(open_memstream, open_memstream, FAILS_WITH_ZERO)              \
    X(_Znwm, new, FAILS_BY_THROWING)                                \
    X(_Znam, new, FAILS_BY_THROWING)                                \
    X(_ZnwmSt11align_val_t, new, FAILS_BY_THROWING)                 \
    X(_ZnamSt11align_val_t, new, FAILS_BY_THROWING)                 \
    X(_ZnwmRKSt9nothrow_t, new, FAILS_WITH_ZERO)                    \
    X(_ZnamRKSt9nothrow_t, new, FAILS_WITH_ZERO)                    \
    X(_ZnwmSt11align_val_tRKSt9nothrow_t, new, FAILS_WITH_ZERO)     \
    X(_ZnamSt11align_val_tRKSt9nothrow_t, new, FAILS_WITH_ZERO)

#define OPENER(X, symbol, function) \
    X(symbol, function, FAILS_WITH_MINUS_ONE, EMFILE, .opens = OPENS_DESCRIPTOR)
#define STREAM_OPENER(X, symbol, function) \
    X(symbol, function, FAILS_WITH_ZERO, EMFILE, .opens = OPENS_STREAM)

#define WRAPPABLE_OPENERS(X)                                             \
    OPENER(X, open, open)                                                \
    OPENER(X, open64, open)                                              \
    OPENER(X, __open_2, open)                                            \
    OPENER(X, __open64_2, open)                                          \
    OPENER(X, openat, openat)                                            \
    OPENER(X, openat64, openat)                                          \
    OPENER(X, __openat_2, openat)                                        \
    OPENER(X, __openat64_2, openat)                                      \
    OPENER(X, creat, creat)                                              \
    OPENER(X, creat64, creat)                                            \
    OPENER(X, mkstemp, mkstemp)                                          \
    OPENER(X, mkstemp64, mkstemp)                                        \
    OPENER(X, mkostemp, mkstemp)                                         \
    OPENER(X, mkostemp64, mkstemp)                                       \
    OPENER(X, mkstemps, mkstemp)                                         \
    OPENER(X, mkstemps64, mkstemp)                                       \
    OPENER(X, dup, NONE)                                                 \
    OPENER(X, posix_openpt, NONE)                                        \
    OPENER(X, socket, NONE)                                              \
    OPENER(X, accept, NONE)                                              \
    OPENER(X, accept4, NONE)                                             \
    OPENER(X, shm_open, NONE)                                            \
    OPENER(X, memfd_create, NONE)                                        \
    OPENER(X, eventfd, NONE)                                             \
    OPENER(X, epoll_create, NONE)                                        \
    OPENER(X, epoll_create1, NONE)                                       \
    OPENER(X, timerfd_create, NONE)                                      \
    OPENER(X, signalfd, NONE)                                            \
    OPENER(X, inotify_init, NONE)                                        \
    OPENER(X, inotify_init1, NONE)                                       \
    STREAM_OPENER(X, fopen, fopen)                                       \
    STREAM_OPENER(X, fopen64, fopen)                                     \
    STREAM_OPENER(X, tmpfile, tmpfile)                                   \
    STREAM_OPENER(X, tmpfile64, tmpfile)                                 \
    STREAM_OPENER(X, popen, NONE)                                        \
    X(fdopen, fdopen, FAILS_WITH_ZERO, ENOMEM)                           \
    X(opendir, opendir, FAILS_WITH_ZERO, EMFILE, .opens = OPENS_FOLDER)  \
    X(fcntl, NONE, FAILS_WITH_MINUS_ONE, .opens = OPENS_DUPLICATE)       \
    X(fcntl64, NONE, FAILS_WITH_MINUS_ONE, .opens = OPENS_DUPLICATE)     \
    X(dup2, NONE, FAILS_WITH_MINUS_ONE, .opens = OPENS_IN_PLACE)         \
    X(dup3, NONE, FAILS_WITH_MINUS_ONE, .opens = OPENS_IN_PLACE)         \
    X(pipe, NONE, FAILS_WITH_MINUS_ONE, .opens = OPENS_PAIR, .pair = 1)  \
    X(pipe2, NONE, FAILS_WITH_MINUS_ONE, .opens = OPENS_PAIR, .pair = 1) \
    X(socketpair, NONE, FAILS_WITH_MINUS_ONE, .opens = OPENS_PAIR, .pair = 4)

#define BY_DESCRIPTOR(X, symbol, function, error) \
    X(symbol, function, FAILS_WITH_MINUS_ONE, error, .descriptor = 1)

#define WRAPPABLE_IO(X)                                                    \
    BY_DESCRIPTOR(X, read, read, EIO)                                      \
    BY_DESCRIPTOR(X, __read_chk, read, EIO)                                \
    BY_DESCRIPTOR(X, pread, pread, EIO)                                    \
    BY_DESCRIPTOR(X, pread64, pread, EIO)                                  \
    BY_DESCRIPTOR(X, __pread_chk, pread, EIO)                              \
    BY_DESCRIPTOR(X, __pread64_chk, pread, EIO)                            \
    BY_DESCRIPTOR(X, readv, readv, EIO)                                    \
    BY_DESCRIPTOR(X, write, write, ENOSPC)                                 \
    BY_DESCRIPTOR(X, pwrite, pwrite, ENOSPC)                               \
    BY_DESCRIPTOR(X, pwrite64, pwrite, ENOSPC)                             \
    BY_DESCRIPTOR(X, writev, writev, ENOSPC)                               \
    BY_DESCRIPTOR(X, fsync, fsync, EIO)                                    \
    BY_DESCRIPTOR(X, fdatasync, fdatasync, EIO)                            \
    BY_DESCRIPTOR(X, ftruncate, ftruncate, EIO)                            \
    BY_DESCRIPTOR(X, ftruncate64, ftruncate, EIO)                          \
    X(close, close, FAILS_AFTER_CLOSING, EIO, .descriptor = 1)             \
    X(fclose, fclose, FAILS_AFTER_CLOSING, ENOSPC, .stream = 1)            \
    X(rename, rename, FAILS_WITH_MINUS_ONE, EIO)                           \
    X(renameat, renameat, FAILS_WITH_MINUS_ONE, EIO)                       \
    X(renameat2, renameat, FAILS_WITH_MINUS_ONE, EIO)                      \
    X(getline, getline, FAILS_WITH_MINUS_ONE, EIO, .stream = 3)            \
    X(getdelim, getdelim, FAILS_WITH_MINUS_ONE, EIO, .stream = 4)          \
    X(__getdelim, getline, FAILS_WITH_MINUS_ONE, EIO, .stream = 4)         \
    X(fread, fread, FAILS_WITH_ZERO, EIO, .stream = 4)                     \
    X(fread_unlocked, fread, FAILS_WITH_ZERO, EIO, .stream = 4)            \
    X(__fread_chk, fread, FAILS_WITH_ZERO, EIO, .stream = 5)               \
    X(fgets, fgets, FAILS_WITH_ZERO, EIO, .stream = 3)                     \
    X(fgets_unlocked, fgets, FAILS_WITH_ZERO, EIO, .stream = 3)            \
    X(__fgets_chk, fgets, FAILS_WITH_ZERO, EIO, .stream = 4)               \
    X(fgetc, fgetc, FAILS_WITH_MINUS_ONE, EIO, .stream = 1)                \
    X(getc, getc, FAILS_WITH_MINUS_ONE, EIO, .stream = 1)                  \
    X(_IO_getc, getc, FAILS_WITH_MINUS_ONE, EIO, .stream = 1)              \
    X(fwrite, fwrite, FAILS_WITH_ZERO, ENOSPC, .stream = 4)                \
    X(fwrite_unlocked, fwrite, FAILS_WITH_ZERO, ENOSPC, .stream = 4)       \
    X(fputs, fputs, FAILS_WITH_MINUS_ONE, ENOSPC, .stream = 2)             \
    X(fputs_unlocked, fputs, FAILS_WITH_MINUS_ONE, ENOSPC, .stream = 2)    \
    X(fputc, fputc, FAILS_WITH_MINUS_ONE, ENOSPC, .stream = 2)             \
    X(fputc_unlocked, fputc, FAILS_WITH_MINUS_ONE, ENOSPC, .stream = 2)    \
    X(putc, putc, FAILS_WITH_MINUS_ONE, ENOSPC, .stream = 2)               \
    X(_IO_putc, putc, FAILS_WITH_MINUS_ONE, ENOSPC, .stream = 2)           \
    X(vfprintf, vfprintf, FAILS_WITH_MINUS_ONE, ENOSPC, .stream = 1)       \
    X(__vfprintf_chk, vfprintf, FAILS_WITH_MINUS_ONE, ENOSPC, .stream = 1) \
    X(fflush, fflush, FAILS_WITH_MINUS_ONE, ENOSPC, .stream = 1)           \
    X(fflush_unlocked, fflush, FAILS_WITH_MINUS_ONE, ENOSPC, .stream = 1)

/* These take at most five integers or pointers, and return at most one. */
#define WRAPPABLE(X) WRAPPABLE_ALLOCATORS(X) WRAPPABLE_OPENERS(X) WRAPPABLE_IO(X)

/* These take a format after one or two such arguments. The third item is the symbol that takes a
 * va_list in its place. */
#define WRAPPABLE_FORMATTERS(AFTER_ONE, AFTER_TWO)                                               \
    AFTER_ONE(asprintf, asprintf, vasprintf, FAILS_WITH_MINUS_ONE)                               \
    AFTER_TWO(__asprintf_chk, asprintf, __vasprintf_chk, FAILS_WITH_MINUS_ONE)                   \
    AFTER_ONE(fprintf, fprintf, vfprintf, FAILS_WITH_MINUS_ONE, ENOSPC, .stream = 1)             \
    AFTER_TWO(__fprintf_chk, fprintf, __vfprintf_chk, FAILS_WITH_MINUS_ONE, ENOSPC, .stream = 1) \
    AFTER_ONE(dprintf, dprintf, vdprintf, FAILS_WITH_MINUS_ONE, ENOSPC, .descriptor = 1)         \
    AFTER_TWO(__dprintf_chk, dprintf, __vdprintf_chk, FAILS_WITH_MINUS_ONE, ENOSPC,              \
              .descriptor = 1)                                                                   \
    AFTER_ONE(fscanf, fscanf, vfscanf, FAILS_WITH_MINUS_ONE, EIO, .stream = 1)                   \
    AFTER_ONE(__isoc99_fscanf, fscanf, __isoc99_vfscanf, FAILS_WITH_MINUS_ONE, EIO, .stream = 1) \
    AFTER_ONE(__isoc23_fscanf, fscanf, __isoc23_vfscanf, FAILS_WITH_MINUS_ONE, EIO, .stream = 1)

/* std::__throw_bad_alloc(), which libstdc++ and libc++ both export. */
#define BAD_ALLOC_THROWER "_ZSt17__throw_bad_allocv"

#endif
