/* How the runner and the host speak of mocked functions. */
#ifndef RUNTIME_PROTOCOL_MOCKED_H
#define RUNTIME_PROTOCOL_MOCKED_H

#include "runtime/support/ctext.h"

/* The text of an ENTRY_RELIANCE is one of these letters, the function's name, a space, what to say
 * if calls go past its mock, a newline, and the path of an object in which to look for such calls.
 */
enum mocked_kind {
    MOCKED_DEFINED = 'D',
    MOCKED_PASSED_ON = 'P', /* defined, and its own code runs too */
    MOCKED_UNDEFINED = 'U',
    MOCKED_STATIC = 'S' /* diverted at its entry */
};

/* The name by which a source calls the function of a symbol, such as `sscanf` for __isoc99_sscanf,
 * or `mix` for dsp::mix(int) in its mangled form. It is empty for other symbols of C++. */
struct span mocked_name_of(const char *symbol);

/* Of `open64`, that is `open`. */
struct span mocked_name_without_width(struct span name);

#endif
