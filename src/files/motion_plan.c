#include "files/motion_plan.h"

#include "files/columns_option.h"

static const struct {
    const char *option, *choices, *si_unit;
    double si_scale;
} quantities[FW_QUANTITIES] = {
    {"--time-unit", "s, ms, us or ns", "s", 1e9},
    {"--length-unit", "m, cm, mm, um, in, or metres per unit such as 0.025 or 1/32.5", "m", 1},
    {"--force-unit", "N, mN, kN, lbf, kgf, or newtons per unit such as 0.5", "N", 1},
};

/* A positive number or fraction, or else 0. */
static double parse_factor(fw_span text)
{
    fw_span above;
    fw_decimal top, bottom = {.digits = 1};
    if (!fw_span_split(&text, '/', &above) || !fw_decimal_parse(fw_span_trim(above), 0, &top)) return 0;
    if (text.at && (!fw_decimal_parse(fw_span_trim(text), 0, &bottom) || !bottom.digits)) return 0;
    if ((top.ambiguous && top.mark == ',') || (bottom.ambiguous && bottom.mark == ',')) return 0;
    double factor = fw_decimal_value(top) / fw_decimal_value(bottom);
    return factor >= 1e-15 && factor <= 1e15 ? factor : 0;
}

fw_status fw_plan_options(fw_motion_plan *plan, const fw_motion_options *options, fw_error *error)
{
    *plan = (fw_motion_plan){.input_hz = options->input_hz};
    if (plan->input_hz != 0 && !(plan->input_hz >= 1e-3 && plan->input_hz <= FW_MAX_INPUT_HZ))
        return FW_FAIL(error, FW_ERR_INVALID, "--input-hz takes a rate from 0.001 to %d",
                       (int)FW_MAX_INPUT_HZ);
    if (options->decimal) {
        fw_span word = fw_span_of(options->decimal);
        plan->decimal_mark = fw_span_among(word, "point dot .") ? '.' : ',';
        if (!fw_span_among(word, "point dot . comma ,"))
            return FW_FAIL(error, FW_ERR_INVALID, "--decimal takes point or comma, not \"%s\"",
                           fw_show_text(word).text);
    }
    const char *texts[FW_QUANTITIES] = {options->time_unit, options->length_unit, options->force_unit};
    for (fw_quantity quantity = 0; quantity < FW_QUANTITIES; quantity++) {
        if (!texts[quantity]) continue;
        fw_span text = fw_span_trim(fw_span_of(texts[quantity]));
        fw_phrase *unit = &plan->units[quantity];
        *unit = fw_show_text(text);
        double scale = fw_unit_scale(text, quantity);
        if (scale == 0 && quantity != FW_OF_TIME && (scale = parse_factor(text)) > 0)
            fw_text_append(unit->text, sizeof unit->text, " %s", quantities[quantity].si_unit);
        if (scale == 0)
            return FW_FAIL(error, FW_ERR_INVALID, "%s takes %s, not \"%s\"", quantities[quantity].option,
                           quantities[quantity].choices, unit->text);
        plan->option_scale[quantity] = scale;
    }
    return FW_OK;
}

static bool is_taken(const fw_columns *columns, size_t column)
{
    for (fw_role role = 0; role < FW_ROLES; role++)
        if (columns->column[role] == column) return true;
    return false;
}

static fw_status match_names(const fw_table *table, fw_columns *columns)
{
    for (size_t column = 0; column < table->names.count; column++) {
        fw_role role = fw_role_named(table->names.cells[column]);
        if (role == FW_ROLES || columns->stated[role] || is_taken(columns, column)) continue;
        size_t rival = columns->column[role];
        if (rival != FW_NO_COLUMN)
            return FW_BAD_LINE(table->lines, fw_table_top_line(table),
                               "%s and %s could both be %s; choose with --columns %s=%zu or %s=%zu",
                               fw_table_describe(table, rival).text, fw_table_describe(table, column).text,
                               fw_role_name(role), fw_role_name(role), rival + 1, fw_role_name(role),
                               column + 1);
        columns->column[role] = column;
    }
    return FW_OK;
}

static size_t unused_force_column(const fw_table *table, const fw_columns *columns)
{
    for (size_t column = 0; column < table->names.count; column++) {
        fw_span unit = fw_table_unit(table, column, FW_OF_FORCE);
        /* A lone lower-case n is more often a count than newtons. */
        bool in_newtons = fw_unit_scale(unit, FW_OF_FORCE) > 0 && !(unit.size == 1 && unit.at[0] == 'n');
        if (!is_taken(columns, column) && (in_newtons || fw_hints_at_force(table->names.cells[column])))
            return column;
    }
    return FW_NO_COLUMN;
}

static void need_missing(const fw_motion_plan *plan, const fw_table *table, const fw_columns *columns,
                         fw_needs *needs)
{
    size_t forces = 0, declined = 0, line = fw_table_top_line(table);
    for (fw_role role = FW_ROLE_FX; role <= FW_ROLE_FZ; role++) {
        forces += columns->column[role] != FW_NO_COLUMN;
        declined += columns->column[role] == FW_NO_COLUMN && columns->stated[role];
    }
    size_t suspect = forces || declined ? FW_NO_COLUMN : unused_force_column(table, columns);
    bool wants_force = forces || suspect != FW_NO_COLUMN, lacks_force = wants_force && forces < 3;

    char pairs[128] = "";
    for (fw_role role = plan->input_hz > 0 ? FW_ROLE_PX : FW_ROLE_TIME;
         role <= (wants_force ? FW_ROLE_FZ : FW_ROLE_PZ); role++)
        if (columns->column[role] == FW_NO_COLUMN)
            fw_text_append(pairs, sizeof pairs, "%s%s=?", pairs[0] ? "," : "", fw_role_name(role));
    if (!pairs[0]) return;

    char remarks[384] = "";
    if (suspect != FW_NO_COLUMN)
        fw_text_append(remarks, sizeof remarks, "; %s looks like a force",
                       fw_table_describe(table, suspect).text);
    if (lacks_force) fw_text_append(remarks, sizeof remarks, "; force takes three columns, or force=none");
    if (!table->names.count && !forces)
        fw_text_append(remarks, sizeof remarks, "; fx, fy, fz and event are optional");
    if (columns->column[FW_ROLE_TIME] == FW_NO_COLUMN && plan->input_hz == 0)
        fw_text_append(remarks, sizeof remarks, "; --input-hz can stand in for time%s",
                       plan->option_scale[FW_OF_TIME] > 0 ? ""
                                                          : "; add --time-unit unless time is in seconds");
    if (columns->column[FW_ROLE_PX] == FW_NO_COLUMN && plan->option_scale[FW_OF_LENGTH] == 0)
        fw_text_append(remarks, sizeof remarks, "; add --length-unit unless positions are in metres");
    fw_need(needs, line, "%s (%s): give --columns %s with a %s for each ?%s",
            table->names.count ? "some columns are not recognised" : "there is no header",
            fw_columns_list(table).text, pairs,
            table->names.count ? "name or number" : "column number from 1", remarks);
}

/* Sets the scales of the `count` roles from `first` on. Returns false if the header leaves them in doubt. */
static bool plan_units(fw_motion_plan *plan, fw_role first, unsigned count, const fw_table *table,
                       fw_needs *needs)
{
    fw_quantity quantity = fw_role_quantity(first);
    bool by_option = plan->option_scale[quantity] > 0;
    fw_phrase *shown = &plan->units[quantity];
    plan->stated[quantity] = by_option || fw_table_unit(table, plan->column[first], quantity).size;
    for (fw_role role = first; role < first + count; role++) {
        plan->scale[role] = plan->option_scale[quantity];
        if (by_option) continue;
        fw_span unit = fw_table_unit(table, plan->column[role], quantity);
        plan->scale[role] = unit.size ? fw_unit_scale(unit, quantity) : quantities[quantity].si_scale;
        fw_phrase where = fw_table_describe(table, plan->column[role]);
        if (plan->scale[role] == 0) {
            fw_need(needs, fw_table_top_line(table), "%s has the unknown unit \"%s\": give %s (%s)",
                    where.text, fw_show_text(unit).text, quantities[quantity].option,
                    quantities[quantity].choices);
            return false;
        }
        if ((unit.size > 0) != plan->stated[quantity] && plan->scale[role] != plan->scale[first]) {
            fw_need(needs, fw_table_top_line(table), "only one of %s and %s has a unit: give %s",
                    fw_table_describe(table, plan->column[first]).text, where.text,
                    quantities[quantity].option);
            return false;
        }
        if (role == first || plan->scale[role] != plan->scale[role - 1])
            fw_text_append(shown->text, sizeof shown->text, "%s%s", role == first ? "" : ", ",
                           unit.size ? fw_show_text(unit).text : quantities[quantity].si_unit);
    }
    return true;
}

fw_status fw_plan_columns(fw_motion_plan *plan, const char *option, const fw_table *table, fw_needs *needs)
{
    fw_columns columns;
    fw_status status = fw_columns_parse(option, table, &columns);
    if (status != FW_OK) return status;
    columns.stated[FW_ROLE_TIME] |= plan->input_hz > 0;
    status = match_names(table, &columns);
    if (status != FW_OK) return status;
    need_missing(plan, table, &columns, needs);

    for (fw_role role = 0; role < FW_ROLES; role++) plan->column[role] = columns.column[role];
    if (plan->input_hz > 0) plan->column[FW_ROLE_TIME] = FW_NO_COLUMN;
    static const fw_role firsts[FW_QUANTITIES + 1] = {FW_ROLE_TIME, FW_ROLE_PX, FW_ROLE_FX, FW_ROLE_EVENT};
    for (fw_quantity quantity = 0; quantity < FW_QUANTITIES; quantity++) {
        fw_role first = firsts[quantity], end = firsts[quantity + 1];
        bool complete = true;
        for (fw_role role = first; role < end; role++) complete &= plan->column[role] != FW_NO_COLUMN;
        if (complete && plan_units(plan, first, end - first, table, needs)) continue;
        for (fw_role role = first; role < end; role++) plan->column[role] = FW_NO_COLUMN;
    }
    return FW_OK;
}
