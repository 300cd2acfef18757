#include "recorder/site_settings.h"

#include <stdio.h>

/* The application's locale may have another decimal mark. */
static void put_number(fw_buffer *out, double value)
{
    char text[40], *to = text;
    snprintf(text, sizeof text, "%.15g", value);
    for (const char *at = text; *at; at++) {
        if (strchr("0123456789+-einfa", *at)) *to++ = *at;
        else if (to == text || to[-1] != '.') *to++ = '.';
    }
    fw_mcap_put_string(out, text, (size_t)(to - text));
}

void fw_site_settings_add(fw_site_settings *settings, const fw_note *note)
{
    fw_buffer *out = settings->out;
    if (settings->site != note->site) fw_site_settings_end(settings);
    if (!settings->open) {
        *settings =
            (fw_site_settings){out, true, note->site, .record = fw_mcap_begin_record(out, FW_MCAP_METADATA)};
        fw_mcap_put_text(out, fw_mcap_site_name(note->site).text);
        settings->map = fw_mcap_begin(out, 4);
    }
    fw_mcap_put_text(out, note->marker.name);
    if (note->kind == FW_NOTE_NUMBER_SETTING) put_number(out, *(const double *)note->tail);
    else fw_mcap_put_string(out, note->tail, note->tail_size);
}

void fw_site_settings_end(fw_site_settings *settings)
{
    if (!settings->open) return;
    fw_mcap_end(settings->out, settings->map);
    fw_mcap_end(settings->out, settings->record);
    settings->open = false;
}
