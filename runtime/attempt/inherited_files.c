#include "runtime/attempt/inherited_files.h"

#include "runtime/attempt/inherited_streams.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/platform/descriptors.h"
#include "runtime/platform/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum use {
    USE_INPUT,  /* each worker opens it anew */
    USE_LOCKED, /* that would lose its lock, so cases take turns, each from the same position */
    USE_GROWING /* it is open at its end for both; cases take turns, each from where it ends now */
};

struct inherited_file {
    int fd;
    enum use use;
    off_t position;
};

static struct buffer noted;
static struct buffer outputs; /* their descriptors */
static size_t outer_outputs_size;

/* Those of this stage and the ones above it. */
static struct channel_counts {
    size_t own;
    size_t listening;
} channels;

static int open_again(int fd) {
    int kept_flags = O_ACCMODE | O_APPEND | O_NONBLOCK | O_SYNC | O_DIRECT;
    return descriptor_open_again(0, fd, fcntl(fd, F_GETFL) & kept_flags);
}

static bool is_growing(int fd, off_t position, off_t size) {
    return (fcntl(fd, F_GETFL) & (O_ACCMODE | O_APPEND)) == O_RDWR && position == size;
}

struct survey {
    int own_socket;
    bool can_be_given;
    bool reads_pipe;
    bool writes_pipe;
    struct channel_counts channels;
};

/* One that only sends datagrams, as syslog's does, has no address at which anything could come. */
static bool can_receive(int socket) {
    int type = 0;
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    return getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) == 0 &&
           getsockname(socket, (struct sockaddr *)&address, &size) == 0 &&
           (type != SOCK_DGRAM || size > sizeof address.ss_family);
}

/* Cases that talk to one peer at the same time would get each other's answers. */
static void note_channel(int fd, mode_t mode, struct survey *survey) {
    struct sockaddr_storage peer;
    bool has_peer = getpeername(fd, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) == 0;
    bool is_own = descriptor_is_own_channel(fd);
    survey->channels.own += is_own;
    survey->channels.listening += !has_peer && can_receive(fd);
    bool has_both_ways = is_own || (has_peer && can_receive(fd));
    if (S_ISFIFO(mode)) {
        int access = fcntl(fd, F_GETFL) & O_ACCMODE;
        survey->reads_pipe |= access != O_WRONLY;
        survey->writes_pipe |= access != O_RDONLY;
        has_both_ways = survey->reads_pipe && survey->writes_pipe;
    }
    if (has_both_ways) {
        case_flag(REPORT_TAKES_TURNS);
    }
}

/* Unless a child serves them, this stage's channels are there for its cases. Its own ones are then
 * a part of its state as its memory is, but a fork does not copy them: each case would find there
 * what the one before had left. */
static bool share_channels(struct channel_counts now) {
    struct channel_counts outer = channels;
    channels = now;
    bool has_children = waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0;
    if (!has_children && now.listening > outer.listening) {
        case_flag(REPORT_TAKES_TURNS);
    }
    return has_children || now.own <= outer.own || current.order.flags & ORDER_IS_ONCE;
}

static void note(int fd, void *context) {
    struct survey *survey = context;
    /* Those above the limit are valgrind's own. */
    long limit = run_options.flags & RUN_VALGRIND ? sysconf(_SC_OPEN_MAX) : LONG_MAX;
    struct stat status;
    if ((fd <= STDERR_FILENO && !inherited_streams_include(fd)) || fd >= limit ||
        fd == survey->own_socket || fstat(fd, &status) != 0) {
        return;
    }
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
        note_channel(fd, status.st_mode, survey);
        return;
    }
    enum lock_holder lock = descriptor_lock(fd);
    survey->can_be_given &= lock != LOCK_OF_PROCESS && !descriptor_describes_process(fd);
    struct inherited_file file = {fd, lock ? USE_LOCKED : USE_INPUT, lseek(fd, 0, SEEK_CUR)};
    file.use = is_growing(fd, file.position, status.st_size) ? USE_GROWING : file.use;
    int flags = fcntl(fd, F_GETFL);
    bool is_write_only = (flags & O_ACCMODE) == O_WRONLY;
    if (status.st_nlink > 0 && (is_write_only || flags & O_APPEND || file.use == USE_GROWING)) {
        buffer_add(&outputs, &fd, sizeof fd);
        streams_enlarge_buffers(fd); /* cases write to it side by side */
    }
    /* stdout and stderr are given to a worker through their copies. */
    if (file.position < 0 || is_write_only || fd == STDOUT_FILENO || fd == STDERR_FILENO) {
        return;
    }
    buffer_add(&noted, &file, sizeof file);
    /* Cases that may change a file in place, as a database's, would get in each other's way. */
    if (file.use != USE_INPUT || (flags & O_ACCMODE) == O_RDWR) {
        case_flag(REPORT_TAKES_TURNS);
    }
}

/* Closing any descriptor of a file ends the process's locks on it, so those are looked for first.
 */
static bool can_reopen_all(void) {
    const struct inherited_file *files = (const struct inherited_file *)noted.bytes;
    for (size_t i = 0; i < noted.size / sizeof *files; i++) {
        if (files[i].use == USE_INPUT && close(open_again(files[i].fd)) != 0) {
            return false;
        }
    }
    return true;
}

const char *inherited_files_note(int own_socket) {
    streams_flush();
    streams_forget_positions();
    noted.size = 0;
    outer_outputs_size = outputs.size;
    outputs.size = 0;
    inherited_streams_note();
    struct survey survey = {own_socket, .can_be_given = true};
    if (descriptors_visit(note, &survey) != 0) {
        journal_add(&(struct entry){.kind = TINE_MISUSE}, "cannot list the open files: %s",
                    strerror(errno));
    }
    if (!survey.can_be_given) {
        return "a file open that is locked by fcntl or tells of its process";
    }
    if (!share_channels(survey.channels)) {
        return "a pipe, socket pair or event queue of its own, and is not marked `once`";
    }
    return can_reopen_all() ? NULL : "a file open that cannot be reopened";
}

struct outputs inherited_files_outputs(void) {
    return (struct outputs){(const int *)outputs.bytes, outputs.size / sizeof(int),
                            outputs.size > outer_outputs_size};
}

static int reopen(const struct inherited_file *file) {
    int fresh = open_again(file->fd);
    if (fresh < 0) {
        return -1;
    }
    int on_exec = fcntl(file->fd, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0;
    bool is_placed = lseek(fresh, file->position, SEEK_SET) >= 0;
    int status = is_placed && dup3(fresh, file->fd, on_exec) >= 0 ? 0 : -1;
    close(fresh);
    return status;
}

static bool take_up(const struct inherited_file *file) {
    if (file->use == USE_INPUT) {
        return reopen(file) == 0;
    }
    bool goes_on = file->use == USE_GROWING;
    return lseek(file->fd, goes_on ? 0 : file->position, goes_on ? SEEK_END : SEEK_SET) >= 0;
}

bool inherited_files_take_up(void) {
    const struct inherited_file *files = (const struct inherited_file *)noted.bytes;
    for (size_t i = 0; i < noted.size / sizeof *files; i++) {
        if (!take_up(&files[i])) {
            journal_add(&(struct entry){.kind = TINE_MISUSE},
                        "cannot reopen descriptor %d, which a wide fixture left open, so cases "
                        "would share its position: %s",
                        files[i].fd, strerror(errno));
            return false;
        }
    }
    if (inherited_streams_take_up() != 0) {
        journal_add(&(struct entry){.kind = TINE_MISUSE},
                    "cannot lead its output to a wide fixture's file: %s", strerror(errno));
        return false;
    }
    return true;
}

void inherited_files_catch_up(void) {
    const struct inherited_file *files = (const struct inherited_file *)noted.bytes;
    for (size_t i = 0; i < noted.size / sizeof *files; i++) {
        if (files[i].use != USE_INPUT) {
            (void)take_up(&files[i]); /* it could be done when it was noted */
        }
    }
}
