/* The rate at which messages may leave. A flood of them must not fill the path's queue in front of the
 * samples, so the rate grows only while they need more, and falls as soon as the delay rises. */
#ifndef FW_TRANSPORT_PACER_H
#define FW_TRANSPORT_PACER_H

#include "link/path.h"

/* Zeroed, it runs at the least rate. */
typedef struct {
    double above_least; /* bytes a second */
    int64_t paid_until_ns;
    bool pressed; /* messages have had to wait since the last measurement */
    int64_t measured_ns, cut_ns, base_delay_ns, base_jitter_ns;
} fw_pacer;

void fw_pacer_steer(fw_pacer *pacer, int64_t now_ns, const fw_outlook *outlook);
void fw_pacer_pay(fw_pacer *pacer, int64_t now_ns, size_t bytes);

/* When the next message may leave. */
int64_t fw_pacer_free_ns(const fw_pacer *pacer);

/* Whether there is room for an early repeat as well. */
bool fw_pacer_has_spare(const fw_pacer *pacer, int64_t now_ns);

#endif
