/* Tables of many objects, each a row of numbers. The newest state of each object wins, and always arrives.
 * A table has no jitter buffer; what a hand feels directly belongs in a stream. */
#ifndef FEELWIRE_OBJECTS_H
#define FEELWIRE_OBJECTS_H

#include "feelwire/stream.h"

#define FW_MAX_TABLES 16
#define FW_MAX_OBJECTS 262144
#define FW_MAX_OBJECT_VALUES 64

typedef struct {
    uint32_t index, generation;
} fw_table_writer;

typedef struct {
    uint32_t index, generation;
} fw_table_reader;

/** Writer and reader state the same table, objects, values and decimals. */
typedef struct {
    uint32_t size;     /**< Set by fw_table_def_default(). */
    uint32_t table;    /**< Below FW_MAX_TABLES. Default 0. */
    uint32_t objects;  /**< Their ids run from 0. Required; at most FW_MAX_OBJECTS. */
    uint32_t values;   /**< For each object; at most FW_MAX_OBJECT_VALUES. Default 7, as for a pose. */
    uint32_t decimals; /**< Values are rounded to 10^-decimals, 0 to 9, and reach 2^31 steps. Default 6. */
    uint32_t priority; /**< Of the table as a whole, whose objects take turns. Default 3. */
} fw_table_def;

FW_API fw_table_def fw_table_def_default(void);

/** Opens a table to write, or one of the far site's to read, and reserves its memory. A reader that opens
 *  late gets every object's newest state. Thread: any. Real time: no.
 *  Returns FW_OK, FW_ERR_NO_MEMORY, or FW_ERR_INVALID if def is bad, the table is open already, or a protocol
 * other than native has no numbers left for its objects. */
FW_API fw_status fw_table_writer_open(fw_site *site, const fw_table_def *def, fw_table_writer *writer,
                                      fw_error *error);
FW_API fw_status fw_table_reader_open(fw_site *site, const fw_table_def *def, fw_table_reader *reader,
                                      fw_error *error);

/** Sets the state of `count` objects as of now_ns. `values` holds a row for each; `ids` names them, or is
 *  NULL for 0, 1, 2 and so on. Rising ids pack best. Thread: one at a time for each table. Real time: yes.
 *  Returns FW_OK, or FW_ERR_INVALID, with nothing sent, if an id or a value is out of range or not finite. */
FW_API fw_status fw_write_objects(fw_site *site, fw_table_writer writer, int64_t now_ns, size_t count,
                                  const uint32_t *ids, const double *values);

/** Gives up to `room` objects that have changed since they were last given: their ids, their rows, and,
 *  unless written_ns is NULL, when the far site wrote them, on our clock.
 *  Thread: one at a time for each table. Real time: yes.
 *  Returns FW_OK; FW_ERR_EMPTY if none has; FW_ERR_INVALID for a bad handle; or FW_ERR_MISMATCH if the far
 *  site's table has other objects, values or decimals. */
FW_API fw_status fw_read_objects(fw_site *site, fw_table_reader reader, size_t room, uint32_t *ids,
                                 double *values, int64_t *written_ns, size_t *count);

#endif
