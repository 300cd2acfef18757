/* One end of a table of objects. An object's state goes as a difference from its last key: an earlier state
 * that the far site has kept and signed for. Each end has two slots for those, so that a new key can be on
 * its way while the old one serves. What is lost is not sent again; the object's newest state is.
 *
 * On a short path that loses nothing, the writer may trust: it counts on parcels that are still on their way,
 * so its keys are the last two states and it can send the change of slope. The reader refuses such a parcel
 * unless it has taken all that the writer counted on. */
#ifndef FW_TRANSPORT_TABLE_H
#define FW_TRANSPORT_TABLE_H

#include "base/board.h"
#include "feelwire/objects.h"
#include "transport/bucket.h"
#include "transport/receipts.h"

/* Serials of parcels; 0 for none. */
typedef struct {
    int64_t newest;  /* the last with this object */
    int64_t keys[2]; /* the one that filled each slot */
} fw_object;

typedef struct {
    fw_board board;
    uint32_t decimals;
    uint32_t first_object;   /* a writer's first row's, under the papers' protocols */
    _Atomic bool mismatched; /* a reader's far table has another shape */

    /* The network thread's own. */
    fw_object *objects;
    uint32_t *keys; /* every object's row in the first slot, then in the second */
    int64_t last;   /* the serial of the last parcel written or taken */
    int64_t
        unbroken_after; /* a reader has taken all of the table's parcels from after this one to the last */
    double row_bytes;   /* a writer's, lately */
    uint64_t writes_counted;
    fw_gauge writes;
} fw_table;

/* `table` is zeroed, and `def` valid. On failure fw_table_free() is still due. */
bool fw_table_init(fw_table *table, const fw_table_def *def);
void fw_table_free(fw_table *table);

/* For a new far site. A writer then owes it every object. */
void fw_table_restart(fw_table *table, bool writer);

/* Writes the objects that are due, until the body has `enough` bytes or no room. Sets the note's span, given
 * its serial. Parcels up to `settled` have come, unless fw_table_on_loss() has said otherwise. False if it
 * wrote none. */
bool fw_table_write(fw_table *table, int64_t settled, bool trusting, size_t enough, fw_parcel_note *note,
                    fw_out *body);
void fw_table_on_loss(fw_table *table, const fw_parcel_note *note);

/* The bytes a second that would carry every write, `seconds` after the last call. */
double fw_table_demand(fw_table *table, double seconds);

/* Broken: the writer trusted in a parcel that has not come. */
typedef enum { FW_TABLE_TAKEN, FW_TABLE_REFUSED, FW_TABLE_BROKEN } fw_table_verdict;

fw_table_verdict fw_table_read(fw_table *table, int64_t serial, int64_t now_ns, int64_t clock_offset_ns,
                               fw_in *body);

#endif
