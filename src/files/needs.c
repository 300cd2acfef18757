#include "files/needs.h"

#include <stdarg.h>

void fw_need(fw_needs *needs, size_t line, const char *format, ...)
{
    char need[sizeof needs->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(need, sizeof need, format, arguments);
    va_end(arguments);

    if (!needs->count++) needs->line = line;
    else if (line == needs->line) fw_text_append(needs->text, sizeof needs->text, ". Also, ");
    else fw_text_append(needs->text, sizeof needs->text, ". Also, line %zu: ", line);
    fw_text_append(needs->text, sizeof needs->text, "%s", need);
}

fw_status fw_needs_report(const fw_needs *needs, const fw_lines *lines)
{
    return needs->count ? FW_BAD_LINE(lines, needs->line, "%s", needs->text) : FW_OK;
}
