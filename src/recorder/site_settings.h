/* Gathers the settings that come off the tape into metadata records, one for each run of a site's. */
#ifndef FW_RECORDER_SITE_SETTINGS_H
#define FW_RECORDER_SITE_SETTINGS_H

#include "recorder/mcap.h"
#include "tape/tape.h"

/* Starts as zeros, but for `out`, to which nothing else may be added until the end. */
typedef struct {
    fw_buffer *out;
    bool open;
    uint16_t site;
    fw_mcap_length record, map;
} fw_site_settings;

void fw_site_settings_add(fw_site_settings *settings, const fw_note *note);
void fw_site_settings_end(fw_site_settings *settings);

#endif
