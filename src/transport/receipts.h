/* Frames of objects and fragments are parcels: each has a serial number, and the far site signs for those
 * that it has taken. The sender keeps a ledger, and hears from it which ones came and which are overdue. */
#ifndef FW_TRANSPORT_RECEIPTS_H
#define FW_TRANSPORT_RECEIPTS_H

#include "link/frame.h"
#include "link/window.h"

/* A receipt waits this long for more parcels. */
#define FW_RECEIPT_DELAY_NS FW_MS(20)

enum { FW_LEDGER_PARCELS = FW_WINDOW_PACKETS, FW_RECEIPT_OVERLAP = 4 };

typedef struct {
    int64_t serial, sent_ns;
    int64_t first; /* the objects or grains that it spans */
    uint32_t count;
    uint8_t sender; /* the table or pipe */
    bool open;
} fw_parcel_note;

/* Zeroed, it is empty. Serials start at 1, and never restart. */
typedef struct {
    int64_t sent,
        settled; /* the last serial, and the last up to which all have been signed for or given up */
    fw_parcel_note notes[FW_LEDGER_PARCELS];
} fw_ledger;

static inline bool fw_ledger_full(const fw_ledger *ledger)
{
    return ledger->sent - ledger->settled >= FW_LEDGER_PARCELS;
}

/* note->serial is ledger->sent + 1. */
void fw_ledger_add(fw_ledger *ledger, const fw_parcel_note *note);

/* The oldest parcel that is open, or NULL. */
const fw_parcel_note *fw_ledger_oldest(const fw_ledger *ledger);

/* Closes a parcel. NULL if it was not open. */
const fw_parcel_note *fw_ledger_close(fw_ledger *ledger, int64_t serial);

/* Zeroed, it has had nothing. */
typedef struct {
    fw_window taken;
    int64_t lowest[FW_RECEIPT_OVERLAP]; /* serial since each of the last receipts; 0 for none */
    int64_t unsigned_parcels, due_ns;
} fw_receipts;

/* A parcel that was not taken gets a receipt too, which leaves it out. */
void fw_receipts_note(fw_receipts *receipts, int64_t now_ns, int64_t serial, bool taken);
int64_t fw_receipts_deadline(const fw_receipts *receipts);
void fw_receipts_write(const fw_receipts *receipts, fw_out *body);
void fw_receipts_note_sent(fw_receipts *receipts);

#endif
