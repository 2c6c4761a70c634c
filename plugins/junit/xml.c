#include "plugins/junit/xml.h"

#include "runtime/support/text.h"

static int collect(void *out, const char *bytes, int size) {
    buffer_add(out, bytes, (size_t)size);
    return size;
}

static void check(struct xml *xml, int status) {
    xml->failed |= status < 0;
}

void xml_open(struct xml *xml, struct buffer *out) {
    *xml = (struct xml){0};
    xml->writer = xmlNewTextWriter(xmlOutputBufferCreateIO(collect, NULL, out, NULL));
    if (!xml->writer) {
        memory_exhausted();
    }
}

int xml_flush(struct xml *xml) {
    check(xml, xmlTextWriterFlush(xml->writer));
    return xml->failed ? -1 : 0;
}

int xml_close(struct xml *xml) {
    int status = xml_flush(xml);
    xmlFreeTextWriter(xml->writer);
    buffer_dispose(&xml->scratch);
    return status;
}

void xml_declare(struct xml *xml) {
    check(xml, xmlTextWriterStartDocument(xml->writer, NULL, "utf-8", NULL));
}

void xml_begin(struct xml *xml, const char *element) {
    check(xml, xmlTextWriterStartElement(xml->writer, BAD_CAST element));
}

static const xmlChar *visible(struct xml *xml, const char *bytes, size_t size) {
    xml->scratch.size = 0;
    text_add_visible(&xml->scratch, bytes, size);
    return BAD_CAST buffer_string(&xml->scratch);
}

void xml_attribute(struct xml *xml, const char *name, const char *value) {
    const xmlChar *text = visible(xml, value, strlen(value));
    check(xml, xmlTextWriterWriteAttribute(xml->writer, BAD_CAST name, text));
}

void xml_number(struct xml *xml, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xml->scratch.size = 0;
    buffer_vformat(&xml->scratch, format, arguments);
    va_end(arguments);
    const xmlChar *text = BAD_CAST buffer_string(&xml->scratch);
    check(xml, xmlTextWriterWriteAttribute(xml->writer, BAD_CAST name, text));
}

void xml_text(struct xml *xml, struct tine_text text) {
    check(xml, xmlTextWriterWriteString(xml->writer, visible(xml, text.bytes, text.size)));
}

void xml_newline(struct xml *xml) {
    check(xml, xmlTextWriterWriteRaw(xml->writer, BAD_CAST "\n"));
}

void xml_end(struct xml *xml) {
    check(xml, xmlTextWriterEndElement(xml->writer));
}
