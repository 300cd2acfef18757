#include "quoting.h"

#include "base/utf8.h"
#include "files/decimal.h"
#include "files/motion.h"

#include <string.h>

static bool among(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

bool cli_starts_formula(fw_span text)
{
    return text.size > 0 && among(text.at[0], FW_FORMULA_STARTS);
}

char *cli_put_quoted(char *to, char byte, bool in_hex)
{
    unsigned char code = (unsigned char)byte;
    if (in_hex || (code < ' ' && !among(byte, "\t\r\n"))) {
        const char escape[] = {'\\', 'x', "0123456789abcdef"[code >> 4], "0123456789abcdef"[code & 15]};
        memcpy(to, escape, sizeof escape);
        return to + sizeof escape;
    }
    if (byte == '"') *to++ = '"';
    *to++ = byte;
    return to;
}

/* A spreadsheet that expects semicolons or tabs sees no quoted cell here, and starts a new one after each of
 * these. */
static const char BREAKS[] = ";\t\r\n";

static bool needs_guard(fw_span rest)
{
    if (!cli_starts_formula(rest)) return false;
    fw_span piece = {rest.at, 0};
    while (piece.size < rest.size && !among(rest.at[piece.size], BREAKS)) piece.size++;
    fw_decimal number;
    return !fw_decimal_parse(piece, '.', &number);
}

char *cli_put_cell(char *to, fw_span text)
{
    bool binary = !fw_is_text(text.at, text.size), quoted = binary;
    for (size_t i = 0; i < text.size && !quoted; i++)
        quoted = (unsigned char)text.at[i] <= ' ' || among(text.at[i], "\",;'#");
    if (quoted) *to++ = '"';
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.at[i];
        bool starts = i == 0 || (among(text.at[i - 1], BREAKS) && !among(byte, BREAKS));
        if (starts && needs_guard(fw_span_from(text, i))) *to++ = '\'';
        to = cli_put_quoted(to, byte, binary && (byte == '\\' || (unsigned char)byte > '~'));
    }
    if (quoted) *to++ = '"';
    return to;
}
