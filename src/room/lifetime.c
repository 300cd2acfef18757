/* Creating and freeing sites and their streams: all of the core's allocation. */
#include "room/site.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"

#include <sodium.h>

fw_site_def fw_site_def_default(void)
{
    return (fw_site_def){.size = sizeof(fw_site_def), .rekey_after_ns = FW_SECONDS(600)};
}

fw_writer_def fw_writer_def_default(void)
{
    return (fw_writer_def){
        .size = sizeof(fw_writer_def), .fields = FW_POSITION | FW_FORCE, .channel_decimals = 6};
}

fw_reader_def fw_reader_def_default(void)
{
    return (fw_reader_def){.size = sizeof(fw_reader_def), .max_channels = 32};
}

static void free_writer(fw_outflow *outflow)
{
    if (outflow) fw_outflow_free(outflow);
    free(outflow);
}

static void free_reader(fw_inflow *inflow)
{
    if (inflow) fw_inflow_free(inflow);
    free(inflow);
}

static fw_status add_writer(fw_site *site, unsigned stream, fw_layout layout, fw_error *error)
{
    fw_outflow *outflow = fw_reserve(1, sizeof *outflow), *none = NULL;
    fw_status status = FW_OK;
    if (!outflow || !fw_outflow_init(outflow, layout, stream == FW_COUPLING_STREAM))
        status = FW_FAIL(error, FW_ERR_NO_MEMORY, "no memory for stream %u", stream);
    else if (!atomic_compare_exchange_strong(&site->native.outflows[stream], &none, outflow))
        status = FW_FAIL(error, FW_ERR_INVALID, "stream %u has a writer already", stream);
    if (status == FW_OK) atomic_fetch_or(&site->native.writing, UINT64_C(1) << stream);
    else free_writer(outflow);
    return status;
}

static fw_status add_reader(fw_site *site, const fw_reader_def *def, fw_error *error)
{
    fw_reader_state *reader = fw_reserve(1, sizeof *reader);
    fw_inflow *inflow = (fw_inflow *)reader, *none = NULL;
    fw_status status = FW_OK;
    if (!reader || !fw_inflow_init(inflow, FW_FIELD_VALUES + def->max_channels)) {
        status = FW_FAIL(error, FW_ERR_NO_MEMORY, "no memory for stream %u", def->stream);
    } else {
        reader->playout.mode = def->playout;
        reader->playout.buffer_ns = def->buffer_ns;
        reader->playout.hold_when_stale = def->hold_when_stale;
        if (!atomic_compare_exchange_strong(&site->native.inflows[def->stream], &none, inflow))
            status = FW_FAIL(error, FW_ERR_INVALID, "stream %u has a reader already", def->stream);
    }
    if (status != FW_OK) free_reader(inflow);
    return status;
}

static fw_status check_stream(uint32_t stream, uint32_t channels, fw_error *error)
{
    if (stream >= FW_MAX_STREAMS)
        return FW_FAIL(error, FW_ERR_INVALID, "stream %u: the highest number is %d", stream,
                       FW_MAX_STREAMS - 1);
    if (channels > FW_MAX_CHANNELS)
        return FW_FAIL(error, FW_ERR_INVALID, "%u channels: a stream carries at most %d; use several streams",
                       channels, FW_MAX_CHANNELS);
    return FW_OK;
}

fw_status fw_writer_open(fw_site *site, const fw_writer_def *def, fw_writer *writer, fw_error *error)
{
    *writer = (fw_writer){0};
    if (def->size != sizeof *def) return FW_FAIL(error, FW_ERR_INVALID, "start from fw_writer_def_default()");
    fw_status status = check_stream(def->stream, def->channel_count, error);
    if (status != FW_OK) return status;
    if (def->fields > FW_ALL_FIELDS || (def->fields == 0 && def->channel_count == 0))
        return FW_FAIL(error, FW_ERR_INVALID, "a stream needs known fields, or channels");
    if (def->channel_decimals > FW_MAX_DECIMALS)
        return FW_FAIL(error, FW_ERR_INVALID, "channel_decimals is at most %d", FW_MAX_DECIMALS);

    fw_layout layout = {(uint8_t)def->fields, (uint8_t)def->channel_decimals, (uint16_t)def->channel_count};
    status = add_writer(site, def->stream, layout, error);
    if (status == FW_OK) *writer = (fw_writer){def->stream, site->generation};
    return status;
}

fw_status fw_reader_open(fw_site *site, const fw_reader_def *def, fw_reader *reader, fw_error *error)
{
    *reader = (fw_reader){0};
    if (def->size != sizeof *def) return FW_FAIL(error, FW_ERR_INVALID, "start from fw_reader_def_default()");
    fw_status status = check_stream(def->stream, def->max_channels, error);
    if (status != FW_OK) return status;
    if ((unsigned)def->playout > FW_PLAYOUT_OFF)
        return FW_FAIL(error, FW_ERR_INVALID, "unknown playout mode");
    if (def->buffer_ns < 0 || def->buffer_ns > FW_MAX_BUFFER_NS)
        return FW_FAIL(error, FW_ERR_INVALID, "a fixed buffer is 0 to %d ms",
                       (int)(FW_MAX_BUFFER_NS / FW_MS(1)));

    status = add_reader(site, def, error);
    if (status == FW_OK) *reader = (fw_reader){def->stream, site->generation};
    return status;
}

static fw_status add_device(fw_site *site, const fw_device *device, fw_error *error)
{
    site->has_device = true;
    fw_reader_def waves = {.stream = FW_COUPLING_STREAM};
    fw_status status = fw_gains_for(device, &site->gains, error);
    if (status == FW_OK) status = add_writer(site, FW_COUPLING_STREAM, FW_WAVE_LAYOUT, error);
    return status == FW_OK ? add_reader(site, &waves, error) : status;
}

fw_status fw_site_create_seeded(const fw_site_def *def, const uint8_t entropy[FW_NOISE_KEY], fw_site **site,
                                fw_error *error)
{
    *site = NULL;
    if (def->size != sizeof *def) return FW_FAIL(error, FW_ERR_INVALID, "start from fw_site_def_default()");
    if (sodium_is_zero(def->key.bytes, sizeof def->key.bytes))
        return FW_FAIL(error, FW_ERR_INVALID, "the key is all zeros; load one with fw_key_load()");
    if (def->rekey_after_ns < FW_SECONDS(1))
        return FW_FAIL(error, FW_ERR_INVALID, "rekey_after_ns is at least one second");

    fw_site *made = fw_reserve(1, sizeof *made);
    if (!made) return FW_FAIL(error, FW_ERR_NO_MEMORY, "no memory for a site");
    fw_link_init(&made->link, &def->key, entropy, def->rekey_after_ns);
    uint8_t digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digest, entropy, FW_NOISE_KEY);
    made->generation = (uint32_t)fw_get_uint(&(fw_in){digest, sizeof digest, false}, 4) | 1;
    fw_site_publish(made, 0);

    bool described = def->device.max_force_n != 0 || def->device.mass_kg != 0;
    fw_status status = described ? add_device(made, &def->device, error) : FW_OK;
    if (status == FW_OK) *site = made;
    else fw_site_destroy(made);
    return status;
}

void fw_site_destroy(fw_site *site)
{
    if (!site) return;
    for (unsigned stream = 0; stream < FW_WIRE_STREAMS; stream++) {
        free_writer(site->native.outflows[stream]);
        free_reader(site->native.inflows[stream]);
    }
    fw_link_wipe(&site->link);
    free(site);
}
