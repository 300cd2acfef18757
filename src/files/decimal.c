#include "files/decimal.h"

#include <math.h>

#define ROOM_FOR_A_DIGIT UINT64_C(1000000000000000000)
#define EXACT_POWERS 22

static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static inline bool take_sign(fw_span *text)
{
    if (!text->size || fw_is_digit(text->at[0])) return false;
    if (text->at[0] != '-' && text->at[0] != '+') return fw_span_skip(text, "\xE2\x88\x92"); /* U+2212 */
    bool negative = text->at[0] == '-';
    *text = fw_span_from(*text, 1);
    return negative;
}

/* Returns how many there were. */
static inline size_t take_digits(fw_span *text, bool fraction, fw_decimal *number)
{
    uint64_t digits = number->digits;
    size_t count = 0;
    int dropped = 0;
    for (; count < text->size && fw_is_digit(text->at[count]); count++) {
        if (digits < ROOM_FOR_A_DIGIT) digits = digits * 10 + (uint64_t)(text->at[count] - '0');
        else dropped++;
    }
    number->digits = digits;
    number->exponent += fraction ? dropped - (int)count : dropped;
    *text = fw_span_from(*text, count);
    return count;
}

static bool take_exponent(fw_span *text, fw_decimal *number)
{
    /* Fortran writes D. */
    if (!fw_span_among((fw_span){text->at, 1}, "e d")) return false;
    *text = fw_span_from(*text, 1);
    bool negative = take_sign(text);
    fw_decimal power = {0};
    if (!take_digits(text, false, &power)) return false;
    int size = power.digits > 100000000 ? 100000000 : (int)power.digits;
    number->exponent += negative ? -size : size;
    return true;
}

bool fw_decimal_parse(fw_span text, char mark, fw_decimal *number)
{
    *number = (fw_decimal){.negative = take_sign(&text)};
    size_t whole = take_digits(&text, false, number), fraction = 0;
    bool could_group = whole <= 3 && number->digits > 0;
    while (mark && could_group && fw_span_skip(&text, mark == '.' ? "," : "."))
        if (take_digits(&text, false, number) != 3) return false;

    if (text.size && (mark ? text.at[0] == mark : text.at[0] == '.' || text.at[0] == ',')) {
        number->mark = text.at[0];
        text = fw_span_from(text, 1);
        fraction = take_digits(&text, true, number);
        if (!fraction && number->mark == ',') return false;
        number->ambiguous = could_group && fraction == 3 && !text.size;
    }
    if (!whole && !fraction) return false;
    if (text.size && (!take_exponent(&text, number) || text.size)) return false;

    if (!number->digits) {
        number->exponent = 0;
        number->negative = false;
    }
    for (; number->digits && number->digits % 10 == 0; number->digits /= 10) number->exponent++;
    return true;
}

double fw_decimal_value(fw_decimal number)
{
    double value = (double)number.digits;
    int exponent = number.exponent;
    for (; exponent > EXACT_POWERS && isfinite(value); exponent -= EXACT_POWERS)
        value *= powers[EXACT_POWERS];
    for (; exponent < -EXACT_POWERS && value > 0; exponent += EXACT_POWERS) value /= powers[EXACT_POWERS];
    if (exponent >= 0 && exponent <= EXACT_POWERS) value *= powers[exponent];
    if (exponent < 0 && exponent >= -EXACT_POWERS) value /= powers[-exponent];
    return number.negative ? -value : value;
}

bool fw_decimal_may_be_thousands(fw_decimal number, double high)
{
    number.exponent += 3;
    return number.ambiguous && !number.negative && fw_decimal_value(number) <= high;
}

/* Splits the size of a number, unless its whole part is too large or too small to matter. */
static bool split(fw_decimal number, uint64_t *whole, double *fraction)
{
    *whole = number.digits;
    *fraction = 0;
    if (number.exponent < -19) return false;
    if (number.exponent < 0) {
        uint64_t one = (uint64_t)powers[-number.exponent];
        *whole = number.digits / one;
        *fraction = (double)(number.digits % one) / (double)one;
    }
    for (int i = 0; i < number.exponent; i++) {
        if (*whole >= ROOM_FOR_A_DIGIT) return false;
        *whole *= 10;
    }
    return true;
}

double fw_decimal_minus(fw_decimal a, fw_decimal b)
{
    uint64_t whole_a, whole_b;
    double fraction_a, fraction_b;
    if (a.negative != b.negative || !split(a, &whole_a, &fraction_a) || !split(b, &whole_b, &fraction_b))
        return fw_decimal_value(a) - fw_decimal_value(b);
    double wholes = whole_a >= whole_b ? (double)(whole_a - whole_b) : -(double)(whole_b - whole_a);
    double difference = wholes + (fraction_a - fraction_b);
    return a.negative ? -difference : difference;
}
