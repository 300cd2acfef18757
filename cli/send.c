#include "base/numbers.h"
#include "endpoint.h"
#include "figures.h"
#include "log.h"
#include "recording.h"

typedef struct {
    cli_recording recording;
    cli_endpoint endpoint;
    cli_log log;
    double wait_s;
    bool json;
    double bound_mm;
    fw_writer_def def;

    fw_writer writer;
    fw_fidelity told;
    int64_t told_ns;
    int64_t ticks_sent;
    size_t events_due, events_queued;
} sender;

static fw_status connect_to_receiver(sender *self, fw_error *error)
{
    int64_t start_ns = fw_now_ns();
    for (bool told = false;;) {
        fw_status status = fw_udp_wait(self->endpoint.udp, FW_MS(100), error);
        int64_t waited_ns = fw_now_ns() - start_ns;
        if (status == FW_OK || fw_is_disagreement(status) || waited_ns >= FW_SECONDS(self->wait_s) ||
            cli_stopping())
            return status;
        if (!told && waited_ns > FW_SECONDS(1)) {
            cli_say("%s so far; trying for %g s", fw_status_text(status), self->wait_s);
            told = true;
        }
    }
}

/* Events that find the queue full wait here, in order, for a later tick. */
static void queue_events(sender *self, int64_t now_ns)
{
    for (; self->events_queued < self->events_due; self->events_queued++) {
        const char *text = self->recording.motion.events[self->events_queued].text;
        if (fw_send_event(self->endpoint.site, now_ns, text, strlen(text)) != FW_OK) return;
    }
}

static fw_status check_receiver(sender *self, fw_error *error)
{
    cli_endpoint_watch(&self->endpoint);
    if (cli_stopping()) return FW_FAIL(error, FW_ERR_SYSTEM, "interrupted");
    if (self->endpoint.status.state != FW_LINK_LEFT) return FW_OK;
    return FW_FAIL(error, FW_ERR_NO_ANSWER, "the receiver left before the end");
}

static void tell_fidelity(sender *self, int64_t now_ns)
{
    static const char *const NEWS[] = {"the stream is exact again",
                                       "the link is narrow: the stream is thinned, within its bound",
                                       "the link is too narrow: the stream is outside its bound"};
    fw_writer_status status;
    fw_writer_get_status(self->endpoint.site, self->writer, &status);
    if (status.fidelity == self->told ||
        (status.fidelity < self->told && now_ns - self->told_ns < FW_SECONDS(2)))
        return;
    cli_say("%s", NEWS[self->told = status.fidelity]);
    self->told_ns = now_ns;
}

static fw_status stream(sender *self, fw_error *error)
{
    static fw_sample sample;
    cli_recording *recording = &self->recording;
    int64_t start_ns = fw_now_ns();
    fw_status status = FW_OK;
    for (; status == FW_OK && self->ticks_sent < recording->ticks; self->ticks_sent++) {
        size_t logged = self->events_due;
        self->events_due = cli_recording_at(recording, self->ticks_sent, logged, &sample);
        /* The sample is dated when it was due, so that a late wake-up delays it without bending the motion.
         */
        int64_t due_ns = start_ns + cli_tick_ns(recording->hz, self->ticks_sent);
        int64_t now_ns = cli_endpoint_serve(&self->endpoint, due_ns);
        if (fw_write(self->endpoint.site, self->writer, due_ns, &sample) != FW_OK)
            return FW_FAIL(error, FW_ERR_INVALID, "tick %lld holds a value out of range",
                           (long long)self->ticks_sent);
        queue_events(self, now_ns);
        fw_udp_serve(self->endpoint.udp, 0);
        tell_fidelity(self, now_ns);

        cli_log_begin_row(&self->log, now_ns, &sample);
        for (; logged < self->events_due; logged++)
            cli_log_text(&self->log, recording->motion.events[logged].text);
        status = cli_log_end_row(&self->log, now_ns, NULL) ? check_receiver(self, error)
                                                           : FW_FAIL(error, FW_ERR_SYSTEM, "stopped early");
    }
    return status;
}

/* Waits for as long as the receiver is heard from, and for --wait beyond that. */
static fw_status see_events_home(sender *self, fw_error *error)
{
    const fw_site_status *status = &self->endpoint.status;
    uint64_t last_packet = status->packets_sent;
    for (int64_t now_ns = fw_now_ns(), up_ns = now_ns;;) {
        queue_events(self, now_ns);
        fw_status trouble = check_receiver(self, error);
        uint64_t pending = status->messages_pending + self->events_due - self->events_queued;
        if (status->states_pending) last_packet = status->packets_sent + 1;
        if (pending == 0 && status->packets_confirmed >= last_packet) return FW_OK;
        if (trouble != FW_OK) return trouble;
        if (status->state == FW_LINK_UP) up_ns = now_ns;
        if (now_ns - up_ns > FW_SECONDS(self->wait_s))
            return FW_FAIL(
                error, FW_ERR_NO_ANSWER,
                "the receiver went silent before it confirmed the end; %llu events are unacknowledged",
                (unsigned long long)pending);
        now_ns = cli_endpoint_serve(&self->endpoint, now_ns + FW_MS(1));
    }
}

static void summarise(const sender *self)
{
    const fw_site_status *status = &self->endpoint.status;
    json_t *figures = json_object();
    cli_count(figures, "ticks", (uint64_t)self->ticks_sent);
    cli_count(figures, "samples_dropped", status->samples_dropped);
    cli_count(figures, "samples_thinned", status->samples_thinned);
    /* The others also end a message's wait when it is lost or given up. */
    if (self->endpoint.protocol.protocol != FW_PROTOCOL_NATIVE)
        cli_count(figures, "events_sent", self->events_queued);
    else cli_count(figures, "events_acknowledged", self->events_queued - status->messages_pending);
    cli_figure(figures, "round_trip_ms", (double)status->round_trip_ns * 1e-6);
    cli_count(figures, "packets_sent", status->packets_sent);
    cli_count(figures, "packets_lost", status->packets_lost_out);
    cli_count(figures, "outages", status->outages);
    cli_endpoint_count(&self->endpoint, figures);
    cli_print_figures(figures, self->json, cli_log_beside(&self->log));
}

static fw_status run(sender *self, fw_error *error)
{
    self->def.bound.position_m = self->bound_mm * 1e-3;
    fw_status status = cli_endpoint_open(&self->endpoint, error);
    fw_protocol protocol = self->endpoint.protocol.protocol;
    if (status == FW_OK && self->def.thin && protocol > FW_PROTOCOL_ALPHAN)
        status = FW_FAIL(error, FW_ERR_INVALID, "--thin needs the protocol native or alphan");
    self->told = self->def.thin ? FW_THIN : FW_EXACT;
    /* The papers' way to make the last value arrive. */
    self->def.keys.at_rest = protocol != FW_PROTOCOL_NATIVE;
    if (protocol == FW_PROTOCOL_ALPHAN && self->def.alphan.incremental) self->def.keys.every_ns = FW_MS(100);
    if (status == FW_OK)
        status = cli_log_open(&self->log,
                              (const char *[]){self->recording.path, self->endpoint.key_path,
                                               self->endpoint.protocol.haml_path, self->endpoint.record.path},
                              4, error);
    if (status == FW_OK) status = fw_writer_open(self->endpoint.site, &self->def, &self->writer, error);
    if (status == FW_OK) status = connect_to_receiver(self, error);
    if (status != FW_OK) return status;
    status = stream(self, error);
    if (status == FW_OK) status = see_events_home(self, error);
    summarise(self);
    return status;
}

int cli_send(int argc, char **argv)
{
    sender self = {.wait_s = 5, .def = fw_writer_def_default()};
    self.bound_mm = self.def.bound.position_m * 1e3;
    cli_syntax syntax = {
        .usage = "send FILE --to HOST:PORT --key-file KEY [OPTIONS]",
        .about = "Streams a CSV recording in real time, and ends when its events are acknowledged."};
    cli_add(&syntax, (cli_option){"to", "HOST:PORT", "where recv listens", .text = &self.endpoint.address});
    cli_add(&syntax, (cli_option){"key-file", "KEY", "a copy of the file that recv created",
                                  .text = &self.endpoint.key_path, .required = true});
    cli_add(&syntax, (cli_option){"out", "FILE", "log each tick as it is sent; - for standard output",
                                  .text = &self.log.path});
    cli_add(&syntax, (cli_option){"wait", "SECONDS", "for a silent receiver, at the start and the end",
                                  .number = &self.wait_s, .high = 1e6});
    cli_add(&syntax, (cli_option){"thin", NULL, "send only what recv could not predict within the bound",
                                  .flag = &self.def.thin});
    cli_add(&syntax,
            (cli_option){"bound-mm", "MM", "the bound on position", .number = &self.bound_mm, .high = 1e3});
    cli_add(&syntax, (cli_option){"bound-share", "SHARE", "the bound on force, as a share of it...",
                                  .number = &self.def.bound.share, .high = 1});
    cli_add(&syntax,
            (cli_option){"bound-n", "N", "...plus this", .number = &self.def.bound.force_n, .high = 1e3});
    cli_add_protocol_options(&syntax, &self.endpoint.protocol, true);
    cli_add(&syntax,
            (cli_option){"incremental", NULL, "alphan: incremental updates, from a key ten times a second",
                         .flag = &self.def.alphan.incremental});
    cli_add_recording_options(&syntax, &self.recording);
    cli_add_record_options(&syntax, &self.endpoint.record, false);
    cli_add_json_option(&syntax, &self.json);
    int code = cli_parse(&syntax, argc, argv);
    if (code != CLI_GO_ON) return code;

    fw_error error;
    if (cli_recording_load(&self.recording, &error) != FW_OK) return cli_report(&error);
    cli_catch_signals();
    code = run(&self, &error) == FW_OK ? CLI_OK : cli_report(&error);
    cli_endpoint_close(&self.endpoint);
    fw_motion_free(&self.recording.motion);
    return cli_record_close(&self.endpoint.record, cli_log_close(&self.log, code));
}
