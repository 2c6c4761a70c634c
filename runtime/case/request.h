/* The `request` fixture. */
#ifndef RUNTIME_CASE_REQUEST_H
#define RUNTIME_CASE_REQUEST_H

/* It lasts until the scope ends. */
const struct tine_request *request_of_case(void);

#endif
