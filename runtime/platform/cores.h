#ifndef RUNTIME_PLATFORM_CORES_H
#define RUNTIME_PLATFORM_CORES_H

/* How many cores this process may use, by its affinity and its container's quota; at least 1. */
int cores_usable(void);

/* How many the quota alone allows, or LONG_MAX, by the system's files as they lie under `root`. */
long cores_in_quota(const char *root);

#endif
