/* Stands in for the recorder in a library that is built without zstd. */
#include "base/error.h"
#include "feelwire/recorder.h"

fw_status fw_recorder_open(const fw_recorder_def *def, fw_recorder **recorder, fw_error *error)
{
    (void)def;
    *recorder = NULL;
    return FW_FAIL(error, FW_ERR_SYSTEM, "this feelwire cannot record; build it with -DFEELWIRE_RECORDER=ON");
}

fw_recorder_status fw_recorder_get_status(const fw_recorder *recorder)
{
    (void)recorder;
    return (fw_recorder_status){.state = FW_RECORDER_LOSING};
}

fw_status fw_recorder_close(fw_recorder *recorder, fw_error *error)
{
    (void)recorder, (void)error;
    return FW_OK;
}
