#include "recorder/spool.h"

#include "base/error.h"
#include "base/numbers.h"
#include "recorder/survey.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCKS = 1 << 15, SPARE_BLOCKS = 1 << 10, RETRY_MS = 100 };

typedef struct {
    uint8_t *bytes;
    size_t size, messages;
    int64_t added_ns, start_ns;
} block;

fw_status fw_spool_create_file(fw_file *file, const char *path, bool overwrite, fw_error *error)
{
    int failure = fw_file_create(file, path, overwrite);
    if (failure == EEXIST)
        return FW_FAIL(error, FW_ERR_FILE, "%s exists already; choose another name, or ask to overwrite it",
                       path);
    if (failure == EBUSY) return FW_FAIL(error, FW_ERR_FILE, "%s is being recorded already", path);
    if (!failure && fw_file_size(*file) > 0 && !fw_mcap_has_magic(*file)) {
        fw_file_close(file);
        return FW_FAIL(error, FW_ERR_FILE,
                       "%s is not a recording, so it is not overwritten; choose another name", path);
    }
    if (!failure) failure = fw_file_cut(*file, 0);
    if (failure) fw_file_close(file);
    return failure ? FW_FAIL(error, FW_ERR_FILE, "%s: cannot create it: %s", path, strerror(failure)) : FW_OK;
}

/* It has one size, so a full disk still takes it in its old place. */
static void put_unwritten(fw_buffer *out, int64_t from_ns, int64_t to_ns)
{
    char from[24], to[24];
    snprintf(from, sizeof from, "%019" PRId64, from_ns);
    snprintf(to, sizeof to, "%019" PRId64, to_ns);
    fw_mcap_put_metadata(out, FW_MCAP_UNWRITTEN, (fw_setting[]){{"from_ns", from}, {"to_ns", to}}, 2);
}

static void tell_unwritten(fw_spool *spool, int64_t from_ns, int64_t to_ns)
{
    fw_buffer out = {0};
    put_unwritten(&out, from_ns, to_ns);
    if (spool->file.regular && !out.failed)
        fw_file_write(spool->file, spool->unwritten_at, out.bytes, out.size);
    fw_buffer_free(&out);
}

static void drop(fw_spool *spool, const block *oldest)
{
    size_t size = oldest->size;
    spool->messages -= oldest->messages;
    free(oldest->bytes);
    fw_ring_pop(&spool->blocks);
    spool->waiting -= size;
}

static void write_blocks(fw_spool *spool)
{
    for (const block *oldest; (oldest = fw_ring_peek(&spool->blocks)); drop(spool, oldest)) {
        int failure = fw_file_write(spool->file, spool->written, oldest->bytes, oldest->size);
        if (failure) tell_unwritten(spool, oldest->start_ns, fw_max(spool->offered_ns, oldest->start_ns + 1));
        else if (spool->failure) tell_unwritten(spool, 0, 0);
        spool->failure = failure;
        if (failure) return;
        spool->written += oldest->size;
    }
}

static void free_spool(fw_spool *spool)
{
    for (const block *oldest; spool->blocks.items && (oldest = fw_ring_peek(&spool->blocks));)
        drop(spool, oldest);
    fw_bell_close(&spool->bell);
    fw_ring_free(&spool->blocks);
    fw_file_close(&spool->file);
    free(spool);
}

/* All writing is done here, where a limit on the file's size is an error and no signal. */
static void *work(void *context)
{
    fw_spool *spool = context;
    for (bool last = false; !last;) {
        fw_bell_wait(&spool->bell, RETRY_MS);
        last = spool->ending;
        write_blocks(spool);
    }
    spool->drained = true;
    fw_file_cut(spool->file, spool->written);
    /* The data is made safe first, in case the index takes the last of the disk. */
    int failure = fw_file_sync(spool->file);
    if (!failure) failure = fw_survey_finish(spool->file, spool->written);
    if (!failure) failure = fw_file_sync(spool->file);
    if (!spool->failure) spool->failure = failure;
    if (atomic_exchange(&spool->deserted, true)) free_spool(spool);
    return NULL;
}

static fw_status start(fw_spool *spool, const char *path, fw_buffer *opening, fw_error *error)
{
    spool->unwritten_at = opening->size;
    put_unwritten(opening, 0, 0);
    bool belled = fw_bell_open(&spool->bell);
    if (opening->failed || !fw_ring_init(&spool->blocks, BLOCKS, sizeof(block)))
        return FW_FAIL(error, FW_ERR_NO_MEMORY, "no memory for a recorder");
    int failure = fw_file_write(spool->file, 0, opening->bytes, opening->size);
    if (failure) return FW_FAIL(error, FW_ERR_FILE, "%s: cannot write to it: %s", path, strerror(failure));
    spool->written = opening->size;
    return belled && fw_thread_start(&spool->thread, work, spool)
               ? FW_OK
               : FW_FAIL(error, FW_ERR_SYSTEM, "cannot start the recorder's thread");
}

fw_status fw_spool_open(fw_file file, const char *path, fw_buffer *opening, fw_spool **spool, fw_error *error)
{
    fw_spool *made = calloc(1, sizeof *made);
    if (made) made->file = file;
    fw_status status = made ? start(made, path, opening, error)
                            : FW_FAIL(error, FW_ERR_NO_MEMORY, "no memory for a recorder");
    *spool = status == FW_OK ? made : NULL;
    if (made && status != FW_OK) free_spool(made);
    if (!made) fw_file_close(&file);
    return status;
}

bool fw_spool_has_room(const fw_spool *spool, size_t most_bytes)
{
    return spool->waiting < most_bytes && fw_ring_count(&spool->blocks) < BLOCKS - SPARE_BLOCKS;
}

bool fw_spool_add(fw_spool *spool, int64_t now_ns, const fw_buffer *records, int64_t start_ns,
                  size_t messages)
{
    block *slot = fw_ring_slot(&spool->blocks);
    uint8_t *bytes = slot ? malloc(records->size) : NULL;
    if (!bytes) return false;
    *slot = (block){memcpy(bytes, records->bytes, records->size), records->size, messages, now_ns, start_ns};
    spool->waiting += records->size;
    spool->messages += messages;
    fw_ring_push(&spool->blocks);
    fw_bell_ring(&spool->bell);
    return true;
}

int64_t fw_spool_waits_since(const fw_spool *spool)
{
    const block *oldest = fw_ring_peek(&spool->blocks);
    return oldest ? oldest->added_ns : FW_NEVER;
}

/* Flushing and indexing show no progress, so they get longer, and more for a larger file. */
static bool is_overdue(const fw_spool *spool, int64_t waited_ns, int64_t patience_ns)
{
    enum { PATIENCES = 4, NS_PER_BYTE = 100 };
    return (spool->drained ? (waited_ns - NS_PER_BYTE * (int64_t)spool->written) / PATIENCES : waited_ns) >=
           patience_ns;
}

int fw_spool_close(fw_spool *spool, int64_t patience_ns, uint64_t *messages_left)
{
    *messages_left = 0;
    if (!spool) return 0;
    spool->ending = true;
    fw_bell_ring(&spool->bell);
    uint64_t written = spool->written;
    for (int64_t moved_ns = fw_now_ns();
         !spool->deserted && !is_overdue(spool, fw_now_ns() - moved_ns, patience_ns);) {
        fw_sleep_until(fw_now_ns() + FW_MS(1));
        if (spool->written != written) written = spool->written, moved_ns = fw_now_ns();
    }
    fw_thread thread = spool->thread;
    *messages_left = spool->messages;
    if (!atomic_exchange(&spool->deserted, true)) {
        fw_thread_abandon(thread);
        return ETIMEDOUT;
    }
    fw_thread_join(thread);
    int failure = spool->failure;
    *messages_left = spool->messages;
    free_spool(spool);
    return failure;
}
