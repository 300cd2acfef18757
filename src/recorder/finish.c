/* Writes a file's summary and footer. */
#include "recorder/survey.h"

#include <errno.h>
#include <zlib.h>

enum { WRITTEN_AT = 1 << 16 };

typedef struct {
    fw_file file;
    uint64_t at; /* where `out` goes */
    fw_buffer out;
    uLong crc; /* of the summary so far */
    uint64_t starts[FW_MCAP_DATA_END], sizes[FW_MCAP_DATA_END];
} ending;

static int flush(ending *self)
{
    int failure =
        self->out.failed ? ENOMEM : fw_file_write(self->file, self->at, self->out.bytes, self->out.size);
    self->crc = crc32_z(self->crc, self->out.bytes, self->out.size);
    self->at += self->out.size;
    self->out.size = 0;
    return failure;
}

static void put_record(ending *self, fw_mcap_opcode opcode, const void *body, size_t size)
{
    fw_mcap_put(&self->out, opcode, 1);
    fw_mcap_put(&self->out, size, 8);
    fw_buffer_add(&self->out, body, size);
}

static int take(void *context, fw_mcap_opcode opcode, fw_in body)
{
    ending *self = context;
    if (!self->starts[opcode]) self->starts[opcode] = self->at + self->out.size;
    self->sizes[opcode] += FW_MCAP_PREFIX + body.left;
    put_record(self, opcode, body.bytes, body.left);
    return self->out.size >= WRITTEN_AT ? flush(self) : 0;
}

/* A pipe cannot be read again, and MCAP lets a file go without a summary. */
int fw_survey_finish(fw_file file, uint64_t size)
{
    ending self = {file, size, .out = {0}};
    put_record(&self, FW_MCAP_DATA_END, &(uint32_t){0}, 4);
    int failure = flush(&self);
    self.crc = 0;
    uint64_t footer[3] = {file.regular ? self.at : 0};
    if (!failure && file.regular) failure = fw_survey(file, size, &(fw_surveyor){take, NULL, &self});
    footer[1] = file.regular ? self.at + self.out.size : 0;
    for (unsigned opcode = 0; opcode < FW_MCAP_DATA_END; opcode++) {
        if (!self.starts[opcode]) continue;
        fw_mcap_length record = fw_mcap_begin_record(&self.out, FW_MCAP_SUMMARY_OFFSET);
        fw_mcap_put(&self.out, opcode, 1);
        fw_mcap_put(&self.out, self.starts[opcode], 8);
        fw_mcap_put(&self.out, self.sizes[opcode], 8);
        fw_mcap_end(&self.out, record);
    }
    put_record(&self, FW_MCAP_FOOTER, footer, FW_MCAP_FOOTER_BYTES - FW_MCAP_PREFIX);
    if (!self.out.failed) self.out.size -= 4;
    fw_mcap_put(&self.out, crc32_z(self.crc, self.out.bytes, self.out.size), 4);
    fw_buffer_add(&self.out, FW_MCAP_MAGIC, FW_MCAP_MAGIC_BYTES);
    if (!failure) failure = flush(&self);
    fw_buffer_free(&self.out);
    if (failure) fw_file_cut(file, size);
    return failure;
}
