/* What a running test calls. */
#ifndef PLUGINS_CHECK_INSIDE_H
#define PLUGINS_CHECK_INSIDE_H

/* A point that the test has come to. */
void inside_mark(const char *file, int line);

#endif
