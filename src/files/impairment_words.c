#include "files/impairment_words.h"

#include "base/numbers.h"
#include "files/decimal.h"
#include "files/units.h"

#include <string.h>

enum { MOST_WORDS_IN_A_NAME = 5 };

static const char *const SPELLINGS[FW_IMPAIRMENTS] = {
    "minlossrate minloss minimumlossrate minimumloss minpacketloss minimumpacketloss lossratemin lossmin "
    "pmin min minimum",
    "maxlossrate maxloss maximumlossrate maximumloss maxpacketloss maximumpacketloss lossratemax lossmax "
    "pmax max maximum",
    "delay averagedelay avgdelay meandelay onewaydelay latency",
    "jitter maxjitter maximumjitter",
};

fw_span fw_take_comment(fw_span *line)
{
    for (fw_span rest = *line; rest.size; rest = fw_span_from(rest, 1)) {
        size_t before = line->size - rest.size;
        if (!fw_span_skip(&rest, "#") && !fw_span_skip(&rest, "!") && !fw_span_skip(&rest, "//")) continue;
        line->size = before;
        return rest;
    }
    return fw_span_from(*line, line->size);
}

static bool is_unit(fw_span text)
{
    return fw_span_among(text, "%") || fw_unit_scale(text, FW_OF_TIME) > 0;
}

/* Splits "40ms" after its last digit or point. */
static fw_span cut_unit(fw_span *word)
{
    fw_span whole = *word;
    while (word->size && !fw_is_digit(word->at[word->size - 1]) && word->at[word->size - 1] != '.')
        word->size--;
    return fw_span_from(whole, word->size);
}

/* A comma is a decimal mark only in a cell that is one number with it; any other separates. */
static bool is_one_number(fw_span cell)
{
    fw_decimal number;
    fw_span unit = cut_unit(&cell);
    return cell.size && cell.at[0] != ',' && !memchr(unit.at, ',', unit.size) &&
           fw_decimal_parse(cell, 0, &number);
}

static void add(fw_words *words, fw_span word)
{
    if (word.size && words->count < FW_COUNT(words->list)) words->list[words->count++] = word;
}

static fw_span take_cell(fw_span *rest)
{
    fw_span cell = {rest->at, 0};
    /* Text copied from a page may have no-break spaces. */
    while (rest->size && !fw_span_skip(rest, "\xC2\xA0")) {
        bool separator = strchr(" \t;|=:\"", rest->at[0]);
        *rest = fw_span_from(*rest, 1);
        if (separator) break;
        cell.size++;
    }
    return cell;
}

fw_words fw_words_of(fw_span text)
{
    fw_words words = {0};
    while (text.size) {
        fw_span cell = take_cell(&text), piece;
        while (cell.size && cell.at[cell.size - 1] == ',') cell.size--;
        if (is_one_number(cell)) add(&words, cell);
        else
            while (fw_span_split(&cell, ',', &piece)) add(&words, piece);
    }
    return words;
}

static bool starts_like_a_number(fw_span word)
{
    (void)(fw_span_skip(&word, "-") || fw_span_skip(&word, "+") || fw_span_skip(&word, "\xE2\x88\x92"));
    fw_span_skip(&word, ".");
    return word.size && fw_is_digit(word.at[0]);
}

bool fw_words_take_number(fw_words *words, fw_span *number, fw_span *unit)
{
    if (words->next == words->count || !starts_like_a_number(words->list[words->next])) return false;
    *number = words->list[words->next++];
    *unit = cut_unit(number);
    if (!unit->size && words->next < words->count && is_unit(words->list[words->next]))
        *unit = words->list[words->next++];
    return true;
}

static bool read_name(fw_span text, fw_impairment_name *name)
{
    fw_label label = fw_label_read(text, FW_OF_TIME);
    bool percent = !label.unit.size && memchr(text.at, '%', text.size);
    name->unit = fw_show_text(percent ? fw_span_of("%") : label.unit);
    for (name->kind = 0; name->kind < FW_IMPAIRMENTS; name->kind++)
        if (fw_span_among(fw_span_of(label.key), SPELLINGS[name->kind])) return true;
    return false;
}

bool fw_words_take_name(fw_words *words, fw_impairment_name *name)
{
    /* The longest wins, so that "max jitter" is not the maximum loss and "delay (s)" keeps its unit. */
    const fw_span *first = &words->list[words->next];
    for (size_t count = MOST_WORDS_IN_A_NAME; count > 0; count--) {
        if (words->next + count > words->count) continue;
        fw_span last = first[count - 1];
        if (!read_name((fw_span){first->at, (size_t)(last.at - first->at) + last.size}, name)) continue;
        words->next += count;
        return true;
    }
    return false;
}
