/* Decides when a thin stream must speak: when the reader's predictor, run on what the reader has, leaves the
 * bound. On a lossy path it is also run as if the last packets had been lost. */
#ifndef FW_TRANSPORT_THINNER_H
#define FW_TRANSPORT_THINNER_H

#include "link/path.h"
#include "transport/contact.h"
#include "transport/knots.h"

/* Lines and guesses are held to this share of the bound, which leaves room for play between two samples. */
#define FW_THIN_MARGIN 0.9

enum { FW_MOST_DOUBTED = 3 };

typedef struct {
    fw_history knots;                  /* that have been sent */
    int64_t tips[1 + FW_MOST_DOUBTED]; /* the newest sample of each recent frame, newest first */
    unsigned doubted;                  /* how many of those frames may have been lost */
    int64_t sent_ns, due_ns;
    bool urgent;
    int64_t inspected, inspected_ns; /* the last sample that was, and its time */
    int64_t stride_ns;               /* how far the stream usually advances at once: a period, or a batch */
    fw_contact grazing, pressing;
    uint32_t buttons;
} fw_thinner;

/* `thinner` is zeroed. On failure fw_history_free() is still due on its knots. */
bool fw_thinner_init(fw_thinner *thinner, size_t values);

/* Looks at the samples that are new, and brings due_ns forward if it must. */
void fw_thinner_inspect(fw_thinner *thinner, const fw_history *history, const fw_bound *bound,
                        int64_t now_ns);

/* Adds the earlier knots that the reader needs if it missed the doubted frames. */
void fw_thinner_add_repeats(const fw_thinner *thinner, const fw_history *history, const fw_bound *bound,
                            fw_knots *knots);

void fw_thinner_note_sent(fw_thinner *thinner, const fw_sample_frame *frame, int64_t now_ns,
                          const fw_outlook *outlook, bool repeats);

#endif
