#include "runtime/platform/folder_events.h"

#include <stddef.h>
#include <sys/inotify.h>
#include <unistd.h>

const char folder_events_limit[] = "fs.inotify.max_user_watches";

int folder_events_open(void) {
    return inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
}

int folder_events_watch(int events, const char *path) {
    return inotify_add_watch(
        events, path, IN_CLOSE_WRITE | IN_MODIFY | IN_MOVE | IN_CREATE | IN_DELETE | IN_ONLYDIR);
}

static void hand_over(const struct inotify_event *event,
                      void (*take)(enum folder_event, int, const char *)) {
    if (event->mask & IN_Q_OVERFLOW) {
        take(EVENTS_LOST, -1, NULL);
    } else if (event->len > 0 && !(event->mask & IN_ISDIR)) {
        take(event->mask & (IN_CLOSE_WRITE | IN_MOVED_TO) ? FILE_COMPLETED : FILE_UNSETTLED,
             event->wd, event->name);
    } else if (event->len > 0 && event->mask & (IN_CREATE | IN_MOVED_TO)) {
        take(FOLDER_ARRIVED, event->wd, event->name);
    }
}

void folder_events_read(int events, void (*take)(enum folder_event, int, const char *)) {
    _Alignas(struct inotify_event) char bytes[16384];
    for (ssize_t size = 0; (size = read(events, bytes, sizeof bytes)) > 0;) {
        for (const char *next = bytes; next < bytes + size;) {
            const struct inotify_event *event = (const struct inotify_event *)next;
            hand_over(event, take);
            next += sizeof *event + event->len;
        }
    }
}
