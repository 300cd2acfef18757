#include "transport/pipe.h"

#include "base/numbers.h"

enum { SIZE_BYTES = 4, RING_BYTES = FW_PIPE_GRAINS * FW_GRAIN_BYTES };

static int64_t grains_for(size_t size)
{
    return (int64_t)((SIZE_BYTES + size + FW_GRAIN_BYTES - 1) / FW_GRAIN_BYTES);
}

static size_t offset_of(int64_t position)
{
    return (size_t)(position % FW_PIPE_GRAINS) * FW_GRAIN_BYTES;
}

static size_t size_at(const fw_pipe *pipe, int64_t position)
{
    fw_in field = {pipe->bytes + offset_of(position), SIZE_BYTES, false};
    return (size_t)fw_min((int64_t)fw_get_uint(&field, SIZE_BYTES), FW_MAX_LARGE_BYTES);
}

static void copy_in(fw_pipe *pipe, size_t offset, const uint8_t *bytes, size_t size)
{
    size_t first = size < RING_BYTES - offset ? size : RING_BYTES - offset;
    if (size == 0) return;
    memcpy(pipe->bytes + offset, bytes, first);
    memcpy(pipe->bytes, bytes + first, size - first);
}

static void copy_out(const fw_pipe *pipe, size_t offset, size_t size, fw_out *out)
{
    size_t first = size < RING_BYTES - offset ? size : RING_BYTES - offset;
    fw_put_bytes(out, pipe->bytes + offset, first);
    fw_put_bytes(out, pipe->bytes, size - first);
}

fw_status fw_pipe_put(fw_pipe *pipe, const void *bytes, size_t size)
{
    int64_t at = atomic_load(&pipe->filled), end = at + grains_for(size);
    if (end - atomic_load(&pipe->freed) > FW_PIPE_GRAINS) return FW_ERR_FULL;
    memset(pipe->bytes + offset_of(end - 1), 0,
           FW_GRAIN_BYTES); /* or the padding would tell of an older update */
    fw_put_uint(&(fw_out){pipe->bytes + offset_of(at), SIZE_BYTES, 0, false}, size, SIZE_BYTES);
    copy_in(pipe, offset_of(at) + SIZE_BYTES, bytes, size);
    atomic_fetch_add(&pipe->pending, 1);
    atomic_store(&pipe->filled, end);
    return FW_OK;
}

fw_status fw_pipe_take(fw_pipe *pipe, void *bytes, size_t room, size_t *size)
{
    int64_t at = atomic_load(&pipe->freed);
    if (at == atomic_load(&pipe->filled)) return FW_ERR_EMPTY;
    *size = size_at(pipe, at);
    if (*size > room) return FW_ERR_FULL;
    copy_out(pipe, offset_of(at) + SIZE_BYTES, *size, &(fw_out){bytes, room, 0, false});
    atomic_store(&pipe->freed, at + grains_for(*size));
    return FW_OK;
}

static bool has(const uint64_t *bits, int64_t position)
{
    return bits[position % FW_PIPE_GRAINS / 64] >> position % 64 & 1;
}

static void flip(uint64_t *bits, int64_t position)
{
    bits[position % FW_PIPE_GRAINS / 64] ^= UINT64_C(1) << position % 64;
}

/* Both ends follow the reader's progress alike. Returns how many updates became whole. */
static uint64_t note_arrived(fw_pipe *pipe, int64_t first, int64_t end)
{
    for (int64_t at = fw_max(first, pipe->gapless); at < end; at++)
        if (!has(pipe->arrived, at)) flip(pipe->arrived, at);
    for (; has(pipe->arrived, pipe->gapless); pipe->gapless++) flip(pipe->arrived, pipe->gapless);
    uint64_t updates = 0;
    for (; pipe->whole < pipe->gapless; updates++) {
        int64_t next = pipe->whole + grains_for(size_at(pipe, pipe->whole));
        if (next > pipe->gapless) break;
        pipe->whole = next;
    }
    return updates;
}

void fw_pipe_restart(fw_pipe *pipe)
{
    pipe->origin = pipe->gapless = pipe->unsent = pipe->cut_until = pipe->whole;
    pipe->window = pipe->lost_count = 0;
    memset(pipe->arrived, 0, sizeof pipe->arrived);
    memset(pipe->lost, 0, sizeof pipe->lost);
}

bool fw_pipe_has_due(const fw_pipe *pipe)
{
    return pipe->lost_count > 0 || pipe->unsent < atomic_load(&pipe->filled);
}

static int64_t next_grain(const fw_pipe *pipe)
{
    return pipe->lost_count > 0 ? pipe->lost_from : pipe->unsent;
}

static int64_t window_end(const fw_pipe *pipe)
{
    return pipe->origin + (pipe->window ? pipe->window : FW_PIPE_GRAINS);
}

bool fw_pipe_blocked(const fw_pipe *pipe)
{
    return next_grain(pipe) >= window_end(pipe);
}

bool fw_pipe_write(fw_pipe *pipe, size_t enough, fw_parcel_note *note, fw_out *body)
{
    int64_t first = next_grain(pipe), end = first;
    fw_put_varint(body, (uint64_t)(first - pipe->origin));
    int64_t room = body->failed ? 0 : (int64_t)(body->capacity - body->size) / FW_GRAIN_BYTES;
    int64_t wanted =
        fw_max(fw_min(((int64_t)enough - (int64_t)body->size) / FW_GRAIN_BYTES, window_end(pipe) - first), 1);
    int64_t last = first + fw_min(room, wanted);
    if (pipe->lost_count > 0) {
        for (; end < last && has(pipe->lost, end); end++, pipe->lost_count--) flip(pipe->lost, end);
        for (pipe->lost_from = end; pipe->lost_count > 0 && !has(pipe->lost, pipe->lost_from);)
            pipe->lost_from++;
    } else {
        end = pipe->unsent = fw_min(last, atomic_load(&pipe->filled));
    }
    copy_out(pipe, offset_of(first), (size_t)(end - first) * FW_GRAIN_BYTES, body);
    note->first = first;
    note->count = (uint32_t)(end - first);
    return end > first;
}

void fw_pipe_on_receipt(fw_pipe *pipe, const fw_parcel_note *note)
{
    uint64_t updates = note_arrived(pipe, note->first, note->first + note->count);
    if (updates == 0) return;
    atomic_store(&pipe->freed, pipe->whole);
    atomic_fetch_sub(&pipe->pending, updates);
}

void fw_pipe_on_loss(fw_pipe *pipe, const fw_parcel_note *note)
{
    pipe->lost_from = pipe->lost_count > 0 ? fw_min(pipe->lost_from, note->first) : note->first;
    pipe->lost_count += note->count;
    for (uint32_t i = 0; i < note->count; i++) flip(pipe->lost, note->first + i);
}

void fw_pipe_on_window(fw_pipe *pipe, int64_t window)
{
    pipe->window = fw_max(pipe->window, fw_max(window, 1));
}

bool fw_pipe_read(fw_pipe *pipe, fw_in *body)
{
    int64_t first = pipe->origin + fw_get_varint(body), end = first + (int64_t)body->left / FW_GRAIN_BYTES;
    if (body->failed || end > pipe->origin + fw_pipe_window(pipe)) return false;
    int64_t from = fw_max(first, pipe->gapless); /* the application may be reading what lies before */
    if (from >= end) return true;
    copy_in(pipe, offset_of(from), body->bytes + (from - first) * FW_GRAIN_BYTES,
            (size_t)(end - from) * FW_GRAIN_BYTES);
    if (note_arrived(pipe, from, end) > 0) atomic_store(&pipe->filled, pipe->whole);
    return true;
}

int64_t fw_pipe_window(const fw_pipe *pipe)
{
    return atomic_load(&pipe->freed) + FW_PIPE_GRAINS - pipe->origin;
}

bool fw_pipe_cut(fw_pipe *pipe, int64_t grains, fw_parcel_note *note, fw_out *body)
{
    int64_t first = pipe->unsent;
    if (first == pipe->cut_until) pipe->cut_from = first, pipe->cut_until += grains_for(size_at(pipe, first));
    pipe->unsent = fw_min(first + grains, pipe->cut_until);
    *note = (fw_parcel_note){.first = first, .count = (uint32_t)(pipe->unsent - first)};
    fw_put_varint(body, (uint64_t)(pipe->cut_from - pipe->origin));
    fw_put_varint(body, (uint64_t)(first - pipe->origin));
    copy_out(pipe, offset_of(first), (size_t)note->count * FW_GRAIN_BYTES, body);
    return pipe->unsent == pipe->cut_until;
}

bool fw_pipe_read_piece(fw_pipe *pipe, bool lossy, fw_in *body)
{
    int64_t ahead = pipe->origin + fw_get_varint(body) - pipe->whole;
    if (lossy && ahead < 0) return false;
    if (lossy && ahead > 0) {
        pipe->origin -= ahead;
        pipe->gapless = pipe->whole;
        memset(pipe->arrived, 0, sizeof pipe->arrived);
    }
    return fw_pipe_read(pipe, body);
}
