/* Whether a binary was linked from an object file. It does not tell, so their bytes are compared.
 */
#ifndef HARNESS_BINARY_IMAGE_H
#define HARNESS_BINARY_IMAGE_H

#include "harness/binary/objects.h"

/* What a binary holds of an object: the sections that its symbols name, and those that they refer
 * to. A linker may drop the others. */
struct share {
    size_t size;         /* 0 if they are not all there, byte for byte */
    uint64_t digest;     /* of their bytes and relocations */
    uint64_t imports;    /* a digest of only the names that they take from other objects */
    string_list symbols; /* the global ones among them */
    bool is_unknown;     /* under link-time optimisation, which leaves nothing to compare */
};

/* NULL if the binary cannot be read. */
struct image *image_open(const char *binary);
void image_close(struct image *image);

/* Nothing, too, if the object was compiled from a file of another name than `source`. */
struct share image_share(struct image *image, const struct object *object, const char *source);

#endif
