#include "sim/download.h"

#include "base/numbers.h"

enum { PACKET_BYTES = 1472, LEAST_WINDOW = 2 };

static void hear(fw_download *download, bool lost)
{
    if (!lost) {
        download->delivered_bytes += PACKET_BYTES;
        download->window +=
            download->threshold == 0 || download->window < download->threshold ? 1 : 1 / download->window;
    } else if (download->answered >= download->recovered) {
        download->threshold = download->window = download->window / 2;
        download->recovered = download->sent;
    }
}

void fw_download_step(fw_download *download, fw_lane *lane, int64_t now_ns)
{
    for (; download->answered < download->sent &&
           download->answers[download->answered % FW_DOWNLOAD_MOST_PACKETS].at_ns <= now_ns;
         download->answered++)
        hear(download, download->answers[download->answered % FW_DOWNLOAD_MOST_PACKETS].lost);
    download->window = fw_clamp(download->window, LEAST_WINDOW, FW_DOWNLOAD_MOST_PACKETS);
    for (; download->sent - download->answered < (int64_t)download->window; download->sent++) {
        int64_t left_ns = fw_lane_pass_bottleneck(lane, now_ns, PACKET_BYTES);
        download->answers[download->sent % FW_DOWNLOAD_MOST_PACKETS].lost = left_ns < 0;
        download->answers[download->sent % FW_DOWNLOAD_MOST_PACKETS].at_ns =
            fw_max(lane->busy_until_ns, now_ns) + 2 * lane->def.delay_ns;
    }
}
