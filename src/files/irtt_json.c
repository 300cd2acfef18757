/* A run of an hour is half a gigabyte of JSON, so jansson is given one round trip at a time. */
#include "files/irtt.h"

#include "files/bounds.h"
#include "files/round_trips.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#define SPACES " \t\r\n"

typedef struct {
    fw_lines *lines;
    fw_round_trips trips;
    bool found;
    const char *clock; /* at both ends; the first reply decides */
    json_int_t first_sent_ns, first_transit_ns;
} reader;

bool fw_irtt_json_detect(const fw_lines *lines)
{
    const char *at = lines->buffer + lines->start;
    at += strspn(at, SPACES);
    return *at == '{' && at[1 + strspn(at + 1, SPACES)] == '"';
}

static fw_status pass_spaces(fw_lines *lines, fw_span *unread)
{
    for (;;) {
        fw_status status = fw_lines_peek(lines, unread);
        size_t spaces = status == FW_OK ? strspn(unread->at, SPACES) : 0;
        if (!spaces) return status;
        fw_lines_pass(lines, spaces);
    }
}

static fw_status cut_short(const fw_lines *lines, size_t line)
{
    return FW_BAD_LINE(lines, line, "the JSON is cut short; irtt writes it only once it has ended");
}

/* Takes the next sign, which must be one of `signs`. */
static fw_status take_sign(fw_lines *lines, const char *signs, char *sign)
{
    fw_span unread;
    fw_status status = pass_spaces(lines, &unread);
    if (status != FW_OK) return status;
    if (!unread.size) return cut_short(lines, lines->number + 1);
    *sign = *unread.at;
    if (!*sign || !strchr(signs, *sign))
        return FW_BAD_LINE(lines, lines->number + 1, "the JSON is damaged: '%c' was expected", *signs);
    fw_lines_pass(lines, 1);
    return FW_OK;
}

/* *value is NULL on failure. It starts on *line. */
static fw_status take_value(fw_lines *lines, json_t **value, size_t *line)
{
    fw_span unread;
    json_error_t fault;
    *value = NULL;
    fw_status status = pass_spaces(lines, &unread);
    if (status != FW_OK) return status;
    *line = lines->number + 1;
    size_t size = unread.size < FW_FILE_MAX_LINE_BYTES ? unread.size : FW_FILE_MAX_LINE_BYTES;
    *value = json_loadb(unread.at, size, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &fault);
    fw_lines_pass(lines, (size_t)fault.position);
    if (*value) return FW_OK;
    if ((size_t)fault.position < size)
        return FW_BAD_LINE(lines, lines->number + 1, "the JSON is damaged: %s",
                           fw_show_text(fw_span_of(fault.text)).text);
    if (size < FW_FILE_MAX_LINE_BYTES) return cut_short(lines, lines->number + 1);
    return FW_BAD_LINE(lines, *line, "a JSON value is longer than the limit of %d MiB", FW_FILE_MAX_LINE_MIB);
}

static const json_t *stamp(const json_t *trip, const char *end, const char *event, const char *clock)
{
    const json_t *stamps = json_object_get(json_object_get(trip, "timestamps"), end);
    return json_object_get(json_object_get(stamps, event), clock);
}

/* jq and JavaScript write these numbers back as reals. */
static json_int_t whole(const json_t *number)
{
    if (json_is_integer(number)) return json_integer_value(number);
    return fabs(json_real_value(number)) < 9e18 ? (json_int_t)json_real_value(number) : 0;
}

static json_int_t minus(json_int_t a, json_int_t b)
{
    return (json_int_t)((unsigned long long)a - (unsigned long long)b);
}

/* The server stamps a packet as it comes, as it leaves, both, or not at all. */
static const json_t *server_stamp(const json_t *trip, const char *clock)
{
    const json_t *received = stamp(trip, "server", "receive", clock);
    return received ? received : stamp(trip, "server", "send", clock);
}

/* It counts from the first reply's, since a double cannot hold a wall clock's nanoseconds. */
static double forward_ns(reader *self, const json_t *trip)
{
    bool first = !self->clock;
    if (first) self->clock = server_stamp(trip, "monotonic") ? "monotonic" : "wall"; /* which may be set */
    const json_t *sent = stamp(trip, "client", "send", self->clock), *heard = server_stamp(trip, self->clock);
    if (!json_is_number(sent) || !json_is_number(heard)) return NAN;
    json_int_t transit_ns = minus(whole(heard), whole(sent));
    if (first) self->first_transit_ns = transit_ns;
    return (double)minus(transit_ns, self->first_transit_ns);
}

static fw_status add_trip(reader *self, const json_t *trip, size_t line)
{
    const json_t *sent = stamp(trip, "client", "send", "monotonic"), *lost = json_object_get(trip, "lost");
    const json_t *round_trip = json_object_get(json_object_get(trip, "delay"), "rtt");
    fw_span fate = fw_span_of(json_is_string(lost)    ? json_string_value(lost)
                              : json_is_boolean(lost) ? json_is_true(lost) ? "true" : "false"
                                                      : "");
    bool answered = fw_span_among(fate, "false");
    const char *missing = !json_is_number(sent) ? "timestamps.client.send.monotonic"
                          : !fw_span_among(fate, "false true true_up true_down") ? "lost"
                          : answered && !json_is_number(round_trip)              ? "delay.rtt"
                                                                                 : NULL;
    if (missing) return FW_BAD_LINE(self->lines, line, "this round trip has no valid \"%s\"", missing);

    size_t index = self->trips.count;
    fw_status status = fw_round_trips_add(&self->trips, self->lines);
    if (status != FW_OK) return status;
    if (index == 0) self->first_sent_ns = whole(sent);
    self->trips.transits[index].time_ns = (double)minus(whole(sent), self->first_sent_ns);
    self->trips.notes[index].line = line;
    if (fw_span_among(fate, "true_down")) self->trips.notes[index].lost_way = FW_BACK;
    if (answered)
        fw_round_trips_answer(&self->trips, index, fmax((double)whole(round_trip), 0),
                              forward_ns(self, trip));
    return FW_OK;
}

static fw_status read_trips(reader *self)
{
    fw_span unread;
    char sign = 0;
    fw_status status = take_sign(self->lines, "[", &sign);
    if (status == FW_OK) status = pass_spaces(self->lines, &unread);
    if (status == FW_OK && *unread.at == ']') return take_sign(self->lines, "]", &sign);
    while (status == FW_OK && sign != ']') {
        json_t *trip;
        size_t line;
        status = take_value(self->lines, &trip, &line);
        if (status == FW_OK) status = add_trip(self, trip, line);
        if (status == FW_OK) status = take_sign(self->lines, ",]", &sign);
        json_decref(trip);
    }
    return status;
}

static fw_status read_member(reader *self)
{
    json_t *name, *value = NULL;
    size_t line;
    char sign;
    fw_status status = take_value(self->lines, &name, &line);
    bool wanted = json_is_string(name) && strcmp(json_string_value(name), "round_trips") == 0;
    self->found |= wanted;
    if (status == FW_OK) status = take_sign(self->lines, ":", &sign);
    if (status == FW_OK) status = wanted ? read_trips(self) : take_value(self->lines, &value, &line);
    json_decref(name);
    json_decref(value);
    return status;
}

static fw_status read_run(reader *self)
{
    fw_lines *lines = self->lines;
    fw_span unread;
    char sign = 0;
    fw_status status = take_sign(lines, "{", &sign);
    while (status == FW_OK && sign != '}')
        if ((status = read_member(self)) == FW_OK) status = take_sign(lines, ",}", &sign);
    if (status == FW_OK) status = pass_spaces(lines, &unread);
    if (status != FW_OK) return status;
    if (!self->found)
        return FW_BAD_LINE(lines, 1,
                           "this JSON has no \"round_trips\", so it is not from irtt client -o; the trace of "
                           "feelwire probe comes from its --out");
    return unread.size ? FW_BAD_LINE(lines, lines->number + 1,
                                     "more follows the JSON; keep one run of irtt in a file")
                       : FW_OK;
}

fw_status fw_irtt_json_read(fw_lines *lines, fw_net_trace ways[2])
{
    reader self = {.lines = lines};
    return fw_round_trips_finish(&self.trips, read_run(&self), lines, ways);
}
