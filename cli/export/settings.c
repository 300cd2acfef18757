#include "export/settings.h"

#include "export/sheet.h"
#include "html.h"

typedef struct {
    const char *file, *scope, *site;
    const fw_settings *settings;
} group;

static void for_each_group(const cli_inputs *inputs, const fw_settings *export, void (*take)(void *, group),
                           void *user)
{
    take(user, (group){"", "export", "", export});
    for (const cli_input *input = inputs->items; input < inputs->items + inputs->count; input++) {
        const fw_recording_facts *facts = input->facts;
        fw_setting finished = {"finished", facts->finished ? "1" : "0"};
        take(user, (group){input->name, "file", "", &(fw_settings){&finished, 1}});
        take(user, (group){input->name, "recorder", "", &facts->own});
        take(user, (group){input->name, "application", "", &facts->application});
        for (size_t i = 0; i < facts->site_count; i++) {
            const cli_site *site = &inputs->sites[input->first_site + i];
            char number[24];
            snprintf(number, sizeof number, "%zu", input->first_site + i + 1);
            take(user, (group){input->name, "export", site->name,
                               &(fw_settings){&(fw_setting){"site_number", number}, 1}});
            take(user, (group){input->name, "site", site->name, site->settings});
        }
    }
}

static void add_group(void *sheet, group rows)
{
    for (size_t i = 0; i < rows.settings->count; i++) {
        const char *cells[] = {rows.file, rows.scope, rows.site, rows.settings->items[i].name};
        for (size_t cell = 0; cell < sizeof cells / sizeof *cells; cell++)
            cli_sheet_add_cell(sheet, cells[cell], ',');
        cli_sheet_add_cell(sheet, rows.settings->items[i].value, '\n');
    }
}

void cli_settings_write(const cli_inputs *inputs, const fw_settings *export, cli_destination *out)
{
    cli_sheet *sheet = cli_sheet_open(out, CLI_SETTINGS_FILE);
    if (!sheet) return;
    cli_sheet_add(sheet, fw_span_of("file,scope,site,name,value\n"));
    for_each_group(inputs, export, add_group, sheet);
    cli_sheet_close(sheet);
}

static void print_group(void *to, group rows)
{
    /* The page tells those of one line in its own way. */
    if (rows.settings->count == 0 || strcmp(rows.scope, "file") == 0 ||
        (*rows.site && strcmp(rows.scope, "export") == 0))
        return;
    fprintf(to, "<h3>The %s ", rows.scope);
    cli_print_escaped(rows.site, to);
    fputc(' ', to);
    cli_print_element("small", rows.file, to);
    fputs("</h3><dl class='settings'>", to);
    for (size_t i = 0; i < rows.settings->count; i++) {
        fputs("<div>", to);
        cli_print_element("dt", rows.settings->items[i].name, to);
        cli_print_element("dd", rows.settings->items[i].value, to);
        fputs("</div>", to);
    }
    fputs("</dl>\n", to);
}

void cli_settings_print(const cli_inputs *inputs, const fw_settings *export, FILE *to)
{
    for_each_group(inputs, export, print_group, to);
}
