#include "transport/receipts.h"

#include "base/numbers.h"

enum { SIGN_AT_ONCE_AFTER = 64, MOST_SIGNED = 4096 };

void fw_ledger_add(fw_ledger *ledger, const fw_parcel_note *note)
{
    fw_parcel_note *slot = &ledger->notes[++ledger->sent % FW_LEDGER_PARCELS];
    *slot = *note;
    slot->open = true;
}

const fw_parcel_note *fw_ledger_oldest(const fw_ledger *ledger)
{
    return ledger->settled < ledger->sent ? &ledger->notes[(ledger->settled + 1) % FW_LEDGER_PARCELS] : NULL;
}

const fw_parcel_note *fw_ledger_close(fw_ledger *ledger, int64_t serial)
{
    if (serial <= ledger->settled || serial > ledger->sent) return NULL;
    fw_parcel_note *note = &ledger->notes[serial % FW_LEDGER_PARCELS];
    if (!note->open) return NULL;
    note->open = false;
    while (ledger->settled < ledger->sent && !fw_ledger_oldest(ledger)->open) ledger->settled++;
    return note;
}

void fw_receipts_note(fw_receipts *receipts, int64_t now_ns, int64_t serial, bool taken)
{
    if (receipts->unsigned_parcels++ == 0) receipts->due_ns = now_ns + FW_RECEIPT_DELAY_NS;
    if (receipts->unsigned_parcels >= SIGN_AT_ONCE_AFTER) receipts->due_ns = now_ns;
    if (!taken || !fw_window_admits(&receipts->taken, serial)) return;
    fw_window_mark(&receipts->taken, serial);
    if (receipts->lowest[0] == 0 || serial < receipts->lowest[0]) receipts->lowest[0] = serial;
}

int64_t fw_receipts_deadline(const fw_receipts *receipts)
{
    return receipts->unsigned_parcels ? receipts->due_ns : FW_NEVER;
}

/* Each receipt covers the last few again, so that losing one costs nothing. */
void fw_receipts_write(const fw_receipts *receipts, fw_out *body)
{
    int64_t highest = receipts->taken.highest, lowest = highest + 1;
    for (size_t i = 0; i < FW_RECEIPT_OVERLAP; i++)
        if (receipts->lowest[i]) lowest = fw_min(lowest, receipts->lowest[i]);
    fw_put_varint(body, (uint64_t)highest);
    for (int64_t first = highest; first >= lowest && first > highest - MOST_SIGNED; first -= 8) {
        unsigned byte = 0;
        for (int bit = 0; bit < 8; bit++)
            byte |= (unsigned)fw_window_has(&receipts->taken, first - bit) << bit;
        fw_put_uint(body, byte, 1);
    }
}

void fw_receipts_note_sent(fw_receipts *receipts)
{
    memmove(&receipts->lowest[1], &receipts->lowest[0], (FW_RECEIPT_OVERLAP - 1) * sizeof *receipts->lowest);
    receipts->lowest[0] = receipts->unsigned_parcels = 0;
}
