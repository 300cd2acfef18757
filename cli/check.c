#include "base/numbers.h"
#include "figures.h"
#include "log.h"
#include "recording.h"

static void write_ticks(cli_recording *recording, cli_log *log)
{
    static fw_sample sample;
    log->unix_offset_ns = 0;
    size_t written = 0;
    for (int64_t tick = 0; tick < recording->ticks; tick++) {
        size_t due = cli_recording_at(recording, tick, written, &sample);
        cli_log_begin_row(log, cli_tick_ns(recording->hz, tick), &sample);
        for (; written < due; written++) cli_log_text(log, recording->motion.events[written].text);
        if (!cli_log_end_row(log, 0, NULL)) return;
    }
}

static void summarise(const cli_recording *recording, bool json, FILE *to)
{
    const fw_motion *motion = &recording->motion;
    json_t *figures = json_object();
    cli_count(figures, "rows", motion->row_count);
    cli_figure(figures, "seconds", fw_seconds(motion->rows[motion->row_count - 1].time_ns));
    cli_count(figures, "ticks", (uint64_t)recording->ticks);
    cli_count(figures, "events", motion->event_count);
    cli_print_figures(figures, json, to);
}

int cli_check(int argc, char **argv)
{
    cli_recording recording = {0};
    cli_log log = {0};
    bool json = false;
    cli_syntax syntax = {
        .usage = "check FILE [OPTIONS]",
        .about = "Reads a recording as send would, and says how it is understood or what is wrong."};
    cli_add_recording_options(&syntax, &recording);
    cli_add(&syntax,
            (cli_option){"out", "FILE", "write the ticks that send would stream; - for standard output",
                         .text = &log.path});
    cli_add_json_option(&syntax, &json);
    int code = cli_parse(&syntax, argc, argv);
    if (code != CLI_GO_ON) return code;

    fw_error error;
    if (cli_recording_load(&recording, &error) != FW_OK) return cli_report(&error);
    code = cli_log_open(&log, &recording.path, 1, &error) == FW_OK ? CLI_OK : cli_report(&error);
    if (code == CLI_OK) {
        if (log.path) write_ticks(&recording, &log);
        summarise(&recording, json, cli_log_beside(&log));
    }
    fw_motion_free(&recording.motion);
    return cli_log_close(&log, code);
}
