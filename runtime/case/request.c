/* The `request` fixture. It reads an order's request: the id, the name, and then for each marker a
 * message that holds its name and each argument's keyword ("" for none) and value. */
#include "runtime/case/request.h"

#include "runtime/case/case.h"
#include "runtime/support/text.h"

#include <tine.h>

struct tine_request {
    struct tine_text text;
};

const struct tine_request *request_of_case(void) {
    return tine_keep(&current.order.request, sizeof current.order.request, sizeof(void *));
}

/* The request from its string number `index` on. */
static struct wire request_from(const struct tine_request *request, int index) {
    struct wire in = wire_over(request->text.bytes, request->text.size);
    for (int i = 0; i < index; i++) {
        wire_string(&in);
    }
    return in;
}

static const char *request_string(const struct tine_request *request, int index) {
    struct wire in = request_from(request, index);
    return request->text.size > 0 ? wire_string(&in) : NULL;
}

const char *tine_request_id(const struct tine_request *request) {
    return request_string(request, 0);
}

const char *tine_request_name(const struct tine_request *request) {
    return request_string(request, 1);
}

static bool find_marker(struct wire *arguments, const struct tine_request *request,
                        const char *name) {
    struct wire in = request_from(request, 2);
    for (struct message marker; wire_message(&marker, &in);) {
        if (text_equal(wire_string(&marker.body), name)) {
            *arguments = marker.body;
            return true;
        }
    }
    return false;
}

static const char *find_argument(struct wire arguments, const char *keyword) {
    while (arguments.next < arguments.end) {
        bool matches = text_equal(wire_string(&arguments), keyword);
        const char *value = wire_string(&arguments);
        if (matches) {
            return value;
        }
    }
    return NULL;
}

const char *tine_request_marker(const struct tine_request *request, const char *marker) {
    struct wire arguments;
    if (!find_marker(&arguments, request, marker)) {
        return NULL;
    }
    const char *first = find_argument(arguments, "");
    return first ? first : "";
}

const char *tine_request_keyword(const struct tine_request *request, const char *marker,
                                 const char *keyword) {
    struct wire arguments;
    return find_marker(&arguments, request, marker) ? find_argument(arguments, keyword) : NULL;
}

int tine_request_failed(const struct tine_request *request) {
    (void)request;
    return case_has_failed();
}
