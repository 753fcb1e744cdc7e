/* Parses an XML document, checks it against its internal DTD, and writes it out. Nothing external is loaded.
 */
#include <libxml/parser.h>

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

static xmlParserInputPtr load_nothing(const char *url, const char *id, xmlParserCtxtPtr context)
{
    (void)url;
    (void)id;
    (void)context;
    return NULL;
}

static void ignore(void *context, const char *format, ...)
{
    (void)context;
    (void)format;
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    xmlSetExternalEntityLoader(load_nothing);
    xmlSetGenericErrorFunc(NULL, ignore);
    xmlDocPtr document = xmlReadMemory((const char *)data, (int)size, "input.xml", NULL,
                                       XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_DTDVALID |
                                           XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    if (!document)
        return 0;
    xmlChar *text = NULL;
    int length = 0;
    xmlDocDumpFormatMemory(document, &text, &length, 1);
    xmlFree(text);
    xmlFreeDoc(document);
    return 0;
}
