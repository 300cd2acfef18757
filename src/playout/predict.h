/* The guess past a stream's newest sample. A reader plays it, and a thin stream's writer runs it too, to know
 * what the reader is playing. */
#ifndef FW_PLAYOUT_PREDICT_H
#define FW_PLAYOUT_PREDICT_H

#include "base/history.h"

/* Samples further apart than this have a pause between them, which is not interpolated. */
#define FW_LONGEST_STEP_NS FW_MS(120)

/* How many numbers back the sample may lie that gives the speed. */
enum { FW_PREDICTION_REACH = 1023 };

void fw_predict(const fw_history *history, const fw_record *last, int64_t ahead_ns, fw_sample *sample);

/* ALPHAN's equation 3-7: the line through the last two updates. */
void fw_predict_line(const fw_record *before, const fw_record *last, int64_t ahead_ns, fw_sample *sample);

#endif
