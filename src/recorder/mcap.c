#include "recorder/mcap.h"

#include <stdio.h>
#include <stdlib.h>

fw_mcap_name fw_mcap_site_name(unsigned site)
{
    fw_mcap_name name;
    snprintf(name.text, sizeof name.text, FW_MCAP_SITE "%u", site + 1);
    return name;
}

uint8_t *fw_buffer_reserve(fw_buffer *buffer, size_t more)
{
    if (!buffer->failed && (more > buffer->capacity - buffer->size || !buffer->bytes)) {
        size_t capacity = buffer->size + more + buffer->capacity / 2 + 256;
        uint8_t *bytes = realloc(buffer->bytes, capacity);
        buffer->failed = !bytes;
        if (bytes) buffer->bytes = bytes, buffer->capacity = capacity;
    }
    return buffer->failed ? NULL : buffer->bytes + buffer->size;
}

void fw_buffer_add(fw_buffer *buffer, const void *bytes, size_t size)
{
    uint8_t *to = fw_buffer_reserve(buffer, size);
    if (!to || size == 0) return;
    memcpy(to, bytes, size);
    buffer->size += size;
}

void fw_buffer_free(fw_buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (fw_buffer){0};
}

void fw_mcap_put_string(fw_buffer *buffer, const void *bytes, size_t size)
{
    fw_mcap_put(buffer, size, 4);
    fw_buffer_add(buffer, bytes, size);
}

fw_mcap_length fw_mcap_begin(fw_buffer *buffer, size_t size)
{
    fw_mcap_put(buffer, 0, size);
    return (fw_mcap_length){buffer->size - size, size};
}

fw_mcap_length fw_mcap_begin_record(fw_buffer *buffer, fw_mcap_opcode opcode)
{
    fw_mcap_put(buffer, opcode, 1);
    return fw_mcap_begin(buffer, 8);
}

void fw_mcap_end(fw_buffer *buffer, fw_mcap_length length)
{
    uint64_t value = buffer->size - length.at - length.size;
    if (!buffer->failed) memcpy(buffer->bytes + length.at, &value, length.size);
}

void fw_mcap_put_opening(fw_buffer *buffer)
{
    fw_buffer_add(buffer, FW_MCAP_MAGIC, FW_MCAP_MAGIC_BYTES);
    fw_mcap_length record = fw_mcap_begin_record(buffer, FW_MCAP_HEADER);
    fw_mcap_put_text(buffer, "");
    fw_mcap_put_text(buffer, "feelwire " FW_VERSION);
    fw_mcap_end(buffer, record);
}

void fw_mcap_put_metadata(fw_buffer *buffer, const char *name, const fw_setting *settings, size_t count)
{
    fw_mcap_length record = fw_mcap_begin_record(buffer, FW_MCAP_METADATA);
    fw_mcap_put_text(buffer, name);
    fw_mcap_length map = fw_mcap_begin(buffer, 4);
    for (size_t i = 0; i < count; i++) {
        fw_mcap_put_text(buffer, settings[i].name);
        fw_mcap_put_text(buffer, settings[i].value);
    }
    fw_mcap_end(buffer, map);
    fw_mcap_end(buffer, record);
}

bool fw_mcap_has_magic(fw_file file)
{
    char magic[FW_MCAP_MAGIC_BYTES];
    return file.regular && fw_file_read(file, 0, magic, sizeof magic) == 0 &&
           memcmp(magic, FW_MCAP_MAGIC, sizeof magic) == 0;
}
