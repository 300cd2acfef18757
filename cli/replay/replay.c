/* Plays a recording, in the viewer or as a member of a room. */
#include "base/numbers.h"
#include "replay/theatre.h"

static void add_options(cli_syntax *syntax, replay_request *request)
{
    const cli_option options[] = {
        {"site", "NAME[,NAME]", "the sites to show, by name or number; by default the first two",
         .text = &request->sites},
        {"from", "WHEN", "seconds into the recording, or a marker as NAME or NAME=VALUE",
         .text = &request->from},
        {"to", "WHEN", "likewise", .text = &request->to},
        {"speed", "FACTOR", "1 is real time", .number = &request->speed, .low = REPLAY_SLOWEST,
         .high = REPLAY_FASTEST},
        {"loop", NULL, "at the end, start again", .flag = &request->loops},
    };
    for (size_t i = 0; i < FW_COUNT(options); i++) cli_add(syntax, options[i]);
}

int cli_replay(int argc, char **argv)
{
    replay_request request = {.speed = 1};
    cli_view view;
    double seconds = 1e8;
    cli_syntax syntax = {.usage = "replay FILE [OPTIONS]",
                         .about = "Shows a recording in the viewer, as each site had it.",
                         .operand = &request.path};
    add_options(&syntax, &request);
    cli_add(&syntax, (cli_option){"seconds", "N", "leave after this long", .number = &seconds, .low = 0.001,
                                  .high = 1e8});
    cli_add_view_options(&syntax, &view, false);
    cli_withdraw(&syntax, "metaphors");
    int code = cli_parse(&syntax, argc, argv);
    if (code != CLI_GO_ON) return code;

    fw_error error;
    cli_catch_signals();
    return replay_in_viewer(&request, &view, fw_now_ns() + FW_SECONDS(seconds), &error) == FW_OK
               ? CLI_OK
               : cli_report(&error);
}
