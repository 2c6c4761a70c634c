/* Whether a whole program is also judged by the TAP that it prints. */
#ifndef RUNTIME_PROTOCOL_TAP_H
#define RUNTIME_PROTOCOL_TAP_H

enum tap_kind {
    TAP_NONE,
    TAP_ANY,      /* as Meson reads it */
    TAP_WITH_PLAN /* as Automake does */
};

#endif
