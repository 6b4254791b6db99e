#include "base/notice.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>

void notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments), *clean = text_clean(text);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, clean);
    free(clean);
    free(text);
}
