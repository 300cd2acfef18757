#include "base/numbers.h"
#include "conditions.h"
#include "endpoint.h"
#include "log.h"
#include "recording.h"
#include "typing.h"

#include <math.h>

static const int64_t STRAGGLERS_NS = FW_MS(100); /* packets that a goodbye overtook */

enum { TYPING_EVERY_TICKS = 10 };

typedef struct {
    cli_endpoint endpoint;
    cli_log log, samples;
    const char *playout;
    double hz, hold_ms;
    bool json;

    cli_conditions conditions;
    cli_typing typing;
    fw_reader reader;
    uint64_t ticks[FW_STALE + 1], thinned_ticks, events;
    double age_sum_ms; /* over ticks that played real data */
} receiver;

static bool choose_playout(const char *word, fw_reader_def *def)
{
    double buffer_ms;
    if (strcmp(word, "adaptive") == 0) return true;
    def->playout = strcmp(word, "off") == 0 ? FW_PLAYOUT_OFF : FW_PLAYOUT_FIXED;
    if (def->playout == FW_PLAYOUT_OFF) return true;
    if (!cli_number("playout, unless adaptive or off,", word, 0, 400, &buffer_ms)) return false;
    def->buffer_ns = FW_MS(buffer_ms);
    return true;
}

static bool next_event(fw_site *site, fw_message *message)
{
    while (fw_next_message(site, message) == FW_OK)
        if (message->kind == FW_EVENT) return true;
    return false;
}

static bool log_samples(receiver *self, int64_t now_ns)
{
    static fw_sample sample;
    int64_t taken_ns;
    while (self->samples.path &&
           fw_read_next(self->endpoint.site, self->reader, now_ns, &taken_ns, &sample) == FW_OK) {
        cli_log_begin_row(&self->samples, taken_ns, &sample);
        if (!cli_log_end_row(&self->samples, now_ns, NULL)) return false;
    }
    return true;
}

/* False once a log cannot be written. */
static bool play_tick(receiver *self, int64_t now_ns, fw_reading *reading)
{
    static fw_message message;
    fw_site *site = self->endpoint.site;
    bool playing = fw_read(site, self->reader, now_ns, reading) == FW_OK, event = next_event(site, &message);
    if (!playing && !event) return true;
    self->ticks[reading->origin]++;
    if (reading->thinned && self->thinned_ticks++ == 0) cli_say("the sender is thinning the stream");
    if (reading->origin <= FW_INTERPOLATED) self->age_sum_ms += (double)reading->age_ns * 1e-6;

    cli_log_begin_row(&self->log, now_ns, &reading->sample);
    for (; event; event = next_event(site, &message), self->events++)
        cli_log_event(&self->log, (const char *)message.bytes, message.size);
    return cli_log_end_row(&self->log, now_ns, reading) && log_samples(self, now_ns);
}

/* The papers' protocols may still hold what they have acknowledged. */
static int64_t held_ns(const receiver *self)
{
    fw_protocol_status status = fw_site_get_protocol_status(self->endpoint.site);
    return status.protocol == FW_PROTOCOL_NATIVE ? 0 : status.local_lag_ns + status.bucket_ns;
}

static bool obey(void *conditions, fw_span word, char *rest)
{
    if (!cli_conditions_obey(conditions, word, rest)) cli_say("type mark NAME VALUE, or hold MS");
    return true;
}

/* Standard input is left alone unless there is a study to steer. */
static void watch(receiver *self, bool reads)
{
    cli_endpoint_watch(&self->endpoint);
    if (!reads || !(self->conditions.recorder || self->hold_ms > 0)) return;
    cli_typing_serve(&self->typing, 0, obey, &self->conditions);
    cli_conditions_watch(&self->conditions);
}

static void play(receiver *self)
{
    static fw_reading reading;
    const fw_site_status *status = &self->endpoint.status;
    while (status->state == FW_LINK_WAITING && !cli_stopping()) {
        fw_udp_serve(self->endpoint.udp, fw_now_ns() + FW_MS(100));
        fw_udp_serve(self->endpoint.udp, 0);
        watch(self, true);
    }
    int64_t start_ns = fw_now_ns(), present_ns = start_ns;
    for (int64_t tick = 0;; tick++) {
        int64_t now_ns = cli_endpoint_serve(&self->endpoint, start_ns + cli_tick_ns(self->hz, tick));
        if (!play_tick(self, now_ns, &reading) || cli_stopping()) return;
        watch(self, tick % TYPING_EVERY_TICKS == 0);
        if (status->state != FW_LINK_LEFT || reading.origin != FW_STALE) present_ns = now_ns;
        if (now_ns - present_ns > STRAGGLERS_NS + held_ns(self)) return;
    }
}

static void summarise(const receiver *self)
{
    const fw_site_status *status = &self->endpoint.status;
    uint64_t real = self->ticks[FW_RECEIVED] + self->ticks[FW_INTERPOLATED];
    json_t *figures = json_object();
    cli_count(figures, "samples", status->samples_received);
    if (self->endpoint.protocol.protocol == FW_PROTOCOL_NATIVE) {
        cli_count(figures, "samples_repaired", status->samples_repaired);
        cli_count(figures, "samples_missing", status->samples_missing);
    }
    cli_count(figures, "events", self->events);
    for (fw_origin origin = FW_RECEIVED; origin <= FW_STALE; origin++) {
        char name[32];
        snprintf(name, sizeof name, "ticks_%s", fw_origin_text(origin));
        cli_count(figures, name, self->ticks[origin]);
    }
    cli_count(figures, "ticks_thinned", self->thinned_ticks);
    cli_figure(figures, "mean_age_ms", real ? self->age_sum_ms / (double)real : NAN);
    cli_figure(figures, "delay_ms", (double)status->in.delay_ns * 1e-6);
    cli_figure(figures, "jitter_ms", (double)status->in.jitter_ns * 1e-6);
    cli_count(figures, "packets_lost", status->packets_lost_in);
    cli_count(figures, "outages", status->outages);
    cli_hold_figures(figures, fw_site_get_hold(self->endpoint.site));
    cli_endpoint_count(&self->endpoint, figures);
    cli_print_figures(figures, self->json,
                      cli_log_beside(&self->samples) == stderr ? stderr : cli_log_beside(&self->log));
}

static fw_status run(receiver *self, const fw_reader_def *def, fw_error *error)
{
    const char *precious[] = {self->endpoint.key_path, self->endpoint.protocol.haml_path,
                              self->endpoint.record.path, self->log.path};
    fw_status status = cli_endpoint_open(&self->endpoint, error);
    if (status == FW_OK) status = cli_check_hold(self->hold_ms, self->endpoint.protocol.protocol, error);
    if (status == FW_OK) status = cli_log_open(&self->log, precious, 3, error);
    if (status == FW_OK) status = cli_log_open(&self->samples, precious, 4, error);
    if (status == FW_OK) status = fw_reader_open(self->endpoint.site, def, &self->reader, error);
    if (status != FW_OK) return status;
    self->conditions =
        (cli_conditions){.site = self->endpoint.site, .recorder = self->endpoint.record.recorder};
    if (self->hold_ms > 0) cli_hold(&self->conditions, self->hold_ms);
    cli_say("listening on UDP port %u", fw_udp_port(self->endpoint.udp));
    play(self);
    log_samples(self, FW_NEVER);
    summarise(self);
    return FW_OK;
}

int cli_recv(int argc, char **argv)
{
    receiver self = {.endpoint.listens = true, .log.with_origin = true, .playout = "adaptive"};
    cli_syntax syntax = {.usage = "recv --listen [HOST:]PORT --key-file KEY [OPTIONS]",
                         .about =
                             "Waits for a stream and plays it out, until the sender leaves or an interrupt."};
    cli_add(&syntax, (cli_option){"listen", "[HOST:]PORT", "a port alone listens on every address",
                                  .text = &self.endpoint.address});
    cli_add(&syntax, (cli_option){"key-file", "KEY", "the shared secret; created if it is missing",
                                  .text = &self.endpoint.key_path, .required = true});
    cli_add(&syntax, (cli_option){"out", "FILE", "log each tick as it is played; - for standard output",
                                  .text = &self.log.path});
    cli_add(&syntax, (cli_option){"samples", "FILE", "log each sample that came, exactly as it was sent",
                                  .text = &self.samples.path});
    cli_add(&syntax,
            (cli_option){"playout", "MODE", "adaptive, off, or a fixed buffer in ms", .text = &self.playout});
    cli_add_protocol_options(&syntax, &self.endpoint.protocol, true);
    cli_add_rate_option(&syntax, &self.hz);
    cli_add_hold_option(&syntax, &self.hold_ms);
    cli_add_record_options(&syntax, &self.endpoint.record, false);
    cli_add_json_option(&syntax, &self.json);
    int code = cli_parse(&syntax, argc, argv);
    if (code != CLI_GO_ON) return code;

    fw_reader_def def = fw_reader_def_default();
    def.max_channels = FW_MAX_CHANNELS;
    def.hold_when_stale = true; /* the log holds the stream itself; no device is driven */
    if (!choose_playout(self.playout, &def)) return CLI_REFUSED;
    if (self.hold_ms > 0 && def.playout != FW_PLAYOUT_ADAPTIVE) {
        cli_say("give --playout or --hold-delay, not both");
        return CLI_REFUSED;
    }
    cli_catch_signals();
    fw_error error;
    code = run(&self, &def, &error) == FW_OK ? CLI_OK : cli_report(&error);
    cli_endpoint_close(&self.endpoint);
    return cli_record_close(&self.endpoint.record,
                            cli_log_close(&self.samples, cli_log_close(&self.log, code)));
}
