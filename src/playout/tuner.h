/* Works out how far behind the far clock a stream should be played, from how late its samples come.
 * A transit is a sample's arrival on our clock minus its time on the far one, so it includes the clocks'
 * offset and follows their drift without any synchronisation. */
#ifndef FW_PLAYOUT_TUNER_H
#define FW_PLAYOUT_TUNER_H

#include "feelwire/types.h"

#define FW_MAX_BUFFER_NS FW_MS(400)

enum { FW_TUNER_BLOCKS = 40, FW_TUNER_KEPT = 10 };

typedef struct {
    int64_t count;
    int64_t slowest_ns[FW_TUNER_KEPT]; /* in falling order */
} fw_tail;

typedef struct {
    int64_t fastest_ns, direct_ns, repaired_ns;
} fw_tuner_block;

/* Zeroed, it has seen nothing. */
typedef struct {
    int64_t block_end_ns, block_fastest_ns;
    fw_tail direct; /* packets' own newest samples */
    fw_tail first;  /* each sample's first copy, which may be a repeat */
    size_t blocks_used;
    fw_tuner_block blocks[FW_TUNER_BLOCKS];

    int64_t floor_ns; /* the fastest transit of a usual block */
    int64_t since_ns; /* samples taken before this met a queue that is gone */

    int64_t fastest_ns; /* the least transit of all blocks */
    int64_t recent_ns;  /* the least in the last block */
    int64_t calm_ns;    /* a transit that nearly all samples of a usual block meet, or of the last if less */
    int64_t enough_ns;  /* one that nearly all samples meet */
} fw_tuner;

/* Makes every block no slower than calm_ns. */
void fw_tuner_forget_unrest(fw_tuner *tuner);

void fw_tuner_note(fw_tuner *tuner, int64_t now_ns, int64_t transit_ns, bool direct, bool first);

#endif
