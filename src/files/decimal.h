/* Decimal numbers as files spell them. strtod() will not do: it follows the locale, knows one decimal mark,
 * and rounds a Unix time in nanoseconds to 256 ns. */
#ifndef FW_FILES_DECIMAL_H
#define FW_FILES_DECIMAL_H

#include "files/text.h"

/* digits * 10^exponent, to 19 significant digits. */
typedef struct {
    uint64_t digits;
    int exponent;
    bool negative;
    char mark;      /* the decimal mark: '.', ',' or 0 */
    bool ambiguous; /* the mark could as well group thousands, as in 1,234 */
} fw_decimal;

/* With mark 0, either decimal mark is accepted. With '.' or ',', the other one may group thousands. */
bool fw_decimal_parse(fw_span text, char mark, fw_decimal *number);

/* Within a few units in the last place, and the same for every spelling. Infinite if too large. */
double fw_decimal_value(fw_decimal number);

/* Whether its mark could group thousands, and the number would still be no more than `high`. */
bool fw_decimal_may_be_thousands(fw_decimal number, double high);

/* a - b, without losing a small difference between large numbers. */
double fw_decimal_minus(fw_decimal a, fw_decimal b);

#endif
