/* News of what happens to the entries of folders. */
#ifndef RUNTIME_PLATFORM_FOLDER_EVENTS_H
#define RUNTIME_PLATFORM_FOLDER_EVENTS_H

enum folder_event {
    EVENTS_LOST, /* more came than could be kept; it has no folder and no name */
    FOLDER_ARRIVED,
    FILE_COMPLETED, /* closed after writing, or moved in */
    FILE_UNSETTLED  /* new, half written or gone */
};

/* What a user raises when folder_events_watch() fails with ENOSPC or ENOMEM. */
extern const char folder_events_limit[];

/* Returns a descriptor that is ready while events wait, or -1 with errno set. */
int folder_events_open(void);

/* Returns the folder's number, which is the same under all of its names, or -1 with errno set. */
int folder_events_watch(int events, const char *path);

/* Hands over those that wait. */
void folder_events_read(int events,
                        void (*take)(enum folder_event event, int folder, const char *name));

#endif
