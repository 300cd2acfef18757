/* A simulated bulk transfer that heeds only loss, as TCP Reno does, and so keeps a bottleneck's queue full.
 */
#ifndef FW_SIM_DOWNLOAD_H
#define FW_SIM_DOWNLOAD_H

#include "sim/lane.h"

enum { FW_DOWNLOAD_MOST_PACKETS = 4096 };

/* Zeroed, it starts slowly. */
typedef struct {
    double window, threshold; /* packets */
    int64_t sent, answered, recovered;
    struct {
        int64_t at_ns;
        bool lost;
    } answers[FW_DOWNLOAD_MOST_PACKETS];
    uint64_t delivered_bytes;
} fw_download;

/* Call it about every millisecond. The way back is as long as the lane's delay. */
void fw_download_step(fw_download *download, fw_lane *lane, int64_t now_ns);

#endif
