#include "files/units.h"

#include "base/numbers.h"

#include <string.h>

/* Micro is written with the micro sign or with the Greek letter. */
static const struct {
    fw_quantity quantity;
    double scale;
    const char *words;
} units[] = {
    {FW_OF_TIME, 1e9, "s sec secs second seconds"},
    {FW_OF_TIME, 1e6, "ms msec msecs millis millisecond milliseconds"},
    {FW_OF_TIME, 1e3, "us \xC2\xB5s \xCE\xBCs usec usecs micros microsecond microseconds"},
    {FW_OF_TIME, 1, "ns nsec nsecs nanos nanosecond nanoseconds"},
    {FW_OF_LENGTH, 1, "m metre metres meter meters"},
    {FW_OF_LENGTH, 1e-2, "cm centimetres centimeters"},
    {FW_OF_LENGTH, 1e-3, "mm millimetres millimeters"},
    {FW_OF_LENGTH, 1e-6, "um \xC2\xB5m \xCE\xBCm micron microns micrometres micrometers"},
    {FW_OF_LENGTH, 0.0254, "in inch inches"},
    {FW_OF_FORCE, 1, "n newton newtons"},
    {FW_OF_FORCE, 1e-3, "mn millinewtons"},
    {FW_OF_FORCE, 1e3, "kn kilonewtons"},
    {FW_OF_FORCE, 4.4482216152605, "lbf lb lbs"},
    {FW_OF_FORCE, 9.80665, "kgf"},
};

double fw_unit_scale(fw_span text, fw_quantity quantity)
{
    for (size_t i = 0; i < FW_COUNT(units); i++)
        if (units[i].quantity == quantity && fw_span_among(text, units[i].words)) return units[i].scale;
    return 0;
}

/* Splits "name (inside)" or "name [inside]". */
static bool split_brackets(fw_span text, fw_span *before, fw_span *inside)
{
    if (!text.size || !strchr(")]", text.at[text.size - 1])) return false;
    for (size_t open = text.size - 1; open-- > 0;) {
        if (!strchr("([", text.at[open])) continue;
        *before = (fw_span){text.at, open};
        *inside = fw_span_trim((fw_span){text.at + open + 1, text.size - open - 2});
        return true;
    }
    return false;
}

fw_span fw_unit_bare(fw_span cell)
{
    fw_span before, inside;
    if (split_brackets(cell, &before, &inside) && !before.size) cell = inside;
    if (fw_span_among(cell, "-")) cell.size = 0;
    return cell;
}

bool fw_is_unit(fw_span cell)
{
    if (cell.size && !fw_unit_bare(cell).size) return true;
    for (fw_quantity quantity = 0; quantity < FW_QUANTITIES; quantity++)
        if (fw_unit_scale(fw_unit_bare(cell), quantity) > 0) return true;
    return false;
}

static bool is_word_byte(char c)
{
    return fw_is_digit(c) || (fw_lower(c) >= 'a' && fw_lower(c) <= 'z') || (unsigned char)c >= 0x80;
}

/* After punctuation, or at a hump as in timeMs. */
static bool starts_word(fw_span name, size_t at)
{
    char before = name.at[at - 1], here = name.at[at];
    return !is_word_byte(before) || (fw_lower(before) == before && fw_lower(here) != here);
}

fw_label fw_label_read(fw_span name, fw_quantity quantity)
{
    fw_label label = {.unit = {"", 0}};
    fw_span before, inside;
    /* pos[0] and force(x) hold an index, not a unit. */
    if (split_brackets(name, &before, &inside) && !fw_span_among(inside, "x y z") &&
        !(inside.size && fw_is_digit(inside.at[0]) && inside.size <= 2)) {
        name = before;
        label.unit = fw_unit_bare(inside);
    }
    for (size_t at = 1; at < name.size && !label.unit.size; at++) {
        if (!starts_word(name, at) || fw_unit_scale(fw_span_from(name, at), quantity) == 0) continue;
        label.unit = fw_span_from(name, at);
        name.size = at;
    }
    if (!label.unit.size && quantity == FW_OF_TIME && fw_unit_scale(name, quantity) > 0) label.unit = name;

    /* The end of a long name says the most: field.pose.position.x. */
    size_t size = 0;
    if (name.size >= sizeof label.key) name = fw_span_from(name, name.size - sizeof label.key + 1);
    for (size_t i = 0; i < name.size; i++)
        if (is_word_byte(name.at[i])) label.key[size++] = fw_lower(name.at[i]);
    return label;
}

bool fw_names_time(fw_span name)
{
    return fw_span_among(fw_span_of(fw_label_read(name, FW_OF_TIME).key),
                         "t time times timestamp timestamps stamp ts elapsed elapsedtime unixtime sendtime "
                         "sec secs seconds millis milliseconds micros microseconds");
}
