/* MOCK. Its calls are in <tine/mock.h>. */
#ifndef RUNTIME_MOCK_MOCK_H
#define RUNTIME_MOCK_MOCK_H

/* Extends the mocks that are in force to the objects that have been loaded since. */
void mock_cover_new_objects(void);

#endif
