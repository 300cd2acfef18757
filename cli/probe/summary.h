/* The probe's result, in plain words or as JSON. */
#ifndef CLI_PROBE_SUMMARY_H
#define CLI_PROBE_SUMMARY_H

#include "figures.h"
#include "sim/findings.h"

/* `trace_path` is NULL if none was saved. */
void cli_summarise_probe(const fw_sounding *sounding, const fw_findings *findings, const char *trace_path,
                         bool json, FILE *to);

#endif
