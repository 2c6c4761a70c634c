/* XML written into a buffer, with users' text made visible. A failure is kept until xml_close. */
#ifndef PLUGINS_JUNIT_XML_H
#define PLUGINS_JUNIT_XML_H

#include "runtime/support/buffer.h"

#include <libxml/xmlwriter.h>
#include <tine/plugin.h>

struct xml {
    xmlTextWriter *writer;
    struct buffer scratch;
    bool failed;
};

void xml_open(struct xml *xml, struct buffer *out);

/* Flushes; elements that are still open stay so. Returns 0 or -1. */
int xml_flush(struct xml *xml);
int xml_close(struct xml *xml);

void xml_declare(struct xml *xml);
void xml_begin(struct xml *xml, const char *element);
void xml_attribute(struct xml *xml, const char *name, const char *value);
PRINTF_LIKE(3, 4) void xml_number(struct xml *xml, const char *name, const char *format, ...);
void xml_text(struct xml *xml, struct tine_text text);
void xml_newline(struct xml *xml);
void xml_end(struct xml *xml);

#endif
