#include "base/numbers.h"
#include "files/bounds.h"
#include "files/motion.h"
#include "scratch_file.h"

#define HEADER "time,px,py,pz,fx,fy,fz,event\n"
#define ROWS "0,0.1,0.2,0.3,1,2,3,\n0.001,0.101,-0.2,0.3,1.5,2,-3,tap\n"
#define WITH(...) ((fw_motion_options){__VA_ARGS__})

static fw_status load_and_remove(file_path path, fw_motion_options options, fw_motion *motion,
                                 fw_error *error)
{
    fw_status status = fw_motion_load(path.text, &options, motion, error);
    remove(path.text);
    return status;
}

static fw_motion load(const char *text, fw_motion_options options)
{
    fw_motion motion;
    fw_error error;
    if (load_and_remove(scratch_file(text, strlen(text)), options, &motion, &error) != FW_OK)
        fail_msg("%s\nfor:\n%s", error.message, text);
    return motion;
}

static fw_error refusal(file_path path, fw_motion_options options, const char *words)
{
    fw_motion motion;
    fw_error error;
    if (load_and_remove(path, options, &motion, &error) == FW_OK)
        fail_msg("loaded, but expected \"%s\"", words);
    assert_null(motion.rows);
    assert_says(&error, words);
    return error;
}

static fw_error refuse(const char *text, fw_motion_options options, const char *words)
{
    return refusal(scratch_file(text, strlen(text)), options, words);
}

static void same_as_clean(const char *text, fw_motion_options options)
{
    fw_motion motion = load(text, options);
    assert_int_equal(motion.row_count, 2);
    fw_motion_row row = motion.rows[1];
    assert_int_equal(row.time_ns, FW_MS(1));
    const double got[] = {row.position_m.x, row.position_m.y, row.position_m.z,
                          row.force_n.x,    row.force_n.y,    row.force_n.z};
    const double expected[] = {0.101, -0.2, 0.3, 1.5, 2, -3};
    for (size_t i = 0; i < FW_COUNT(got); i++) assert_close(got[i], expected[i]);
    assert_int_equal(motion.event_count, 1);
    assert_int_equal(motion.events[0].time_ns, FW_MS(1));
    assert_string_equal(motion.events[0].text, "tap");
    fw_motion_free(&motion);
}

static void test_saved_forms_read_like_the_clean_one(void **state)
{
    (void)state;
    static const char *const forms[] = {
        (HEADER ROWS),
        ("\xEF\xBB\xBF" HEADER ROWS),
        ("Session 4, left hand\nSubject,3,Trial,2,Age,30\n\n# note\n" HEADER ROWS ",,,,,,,\n\n# end"),
        ("% " HEADER ROWS),
        (HEADER "-,-,-,-,-,-,-,\n" ROWS),
        (HEADER "s,m,m,m,N,N,N,-\n" ROWS),
        "sep=;\r\nTIME;X;Y;Z;Fx;Fy;Fz;Marker;\r\n0;0,1;0,2;0,3;1;2;3;;\r\n0,001;0,101;-0,2;0,3;1,5;2;-3;tap;"
        "\r\n",
        "t\tx\ty\tz\tfx\tfy\tfz\tevent\r0\t0\t0\t0\t0\t0\t0\t\r1E-3\t.101\t\xE2\x88\x92.2\t+.3\t1.50\t2.\t-"
        "3\ttap",
        "t | x | y | z | fx | fy | fz | event\n0|0|0|0|0|0|0\n0.001 | 0.101 | -0.2 | 0.3 | 1.5 | 2 | -3 | "
        "tap\n",
        "# t x (mm) y (mm) z (mm) fx fy fz event\n 0  0 0 0 0 0 0\n 0,001\t101  -200 300 1,5 2 -3 tap\n",
        (HEADER "0,0,0,0,0,0,0,\n\"0,001\",\"0,101\",\"-0,2\",\"0,3\",\"1,5\",\"2\",\"-3\",\"tap\"\n"),
        ("event,Fz [N],force_y_N,Fx [mN],note,position.z (m),pos_y_cm,xMm,time_ms\n,0,0,0,5\" disc,0,0,0,7\n"
         "tap,-3,2,1.5e3,\"two\nlines\",0.3,-20,101,8\n"),
    };
    for (size_t i = 0; i < FW_COUNT(forms); i++) same_as_clean(forms[i], WITH(0));
}

static void test_columns_option(void **state)
{
    (void)state;
    const char *bare = "9,0,0,0,0,0,0,0\n9,0.001,0.101,-0.2,0.3,1.5,2,-3,tap\n";
    refuse(bare, WITH(0), "no header (the first row is \"9,0,0,0,0,0,0,0\"): give --columns");
    same_as_clean(bare, WITH(.columns = "time=2,px=3,py=4,pz=5,fx=6,fy=7,fz=8,event=9"));
    same_as_clean(bare, WITH(.columns = "2,3,4,5,6,7,8,9"));
    same_as_clean(bare, WITH(.columns = "-,time,px,py,pz,fx,fy,fz,event"));
    const char *named = "clock,a,b,c,SF_x,SF_y,SF_z,event\n" ROWS;
    same_as_clean(named, WITH(.columns = "Clock, a, b, c, SF_x, SF_y, SF_z"));
    refuse(named, WITH(.columns = "clock,a,b,c"), "(SF_x) looks like a force");
    fw_motion motion = load(named, WITH(.columns = "clock,a,b,c,force=none"));
    assert_close(motion.rows[1].force_n.x, 0);
    fw_motion_free(&motion);

    refuse(HEADER ROWS, WITH(.columns = "px=nope"), "no column is named \"nope\"");
    refuse(HEADER ROWS, WITH(.columns = "px=12"), "only 8");
    refuse(HEADER ROWS, WITH(.columns = "px=2,py=2"), "both px and py");
    refuse(HEADER ROWS, WITH(.columns = "time,py,pz,px"), "role=column pairs");
    assert_int_equal(refuse(HEADER ROWS, WITH(.columns = "speed=2"), "not one of").status, FW_ERR_INVALID);
}

static void test_bad_files_name_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "is empty"},
        {HEADER, ":1: no data"},
        {HEADER "NaN,0,0,0,0,0,0,\n" ROWS, ":2: column 1 (time) holds \"NaN\""},
        {HEADER ROWS "0.002,1e999,0,0,0,0,0,\n", ":4: column 2 (px) holds \"1e999\""},
        {HEADER ROWS "0.002,0,,0,0,0,0,\n", ":4: column 3 (py) is empty"},
        {HEADER ROWS "0.002,0,0", ":4: column 4 (pz) is missing"},
        {HEADER ROWS "0.002,0,5,0,0,0,0,0,\n", ":4: 9 cells"},
        {HEADER ROWS "0.002,0,0,0,0,0,0,\"a\n0.003,0,0,0,0,0,0,b\"\n", ":4: a quote is not closed"},
        {HEADER ROWS "#DIV/0!,0,0,0,0,0,0,\n", ":4: column 1 (time) holds \"#DIV/0!\""},
        {HEADER "#N/A,0,0,0,0,0,0,\n" ROWS, ":2: column 1 (time) holds \"#N/A\""},
        {HEADER ROWS HEADER, ":4: the header comes again"},
        {HEADER ROWS ROWS, ":4: time goes backwards"},
        {HEADER ROWS "0.001,0,0,0,0,0,0,\n", ":4: the time is the same as in the row before"},
        {HEADER ROWS "0.002,0,0,0,\"1,234\",0,0,\n", "different decimal marks"},
        {HEADER ROWS "0.002,0,0,0,4000,0,0,\n", ":4: a force of 4000 is too strong for newtons"},
        {"t,x,y,z,fx,fy\n0,0,0,0,1,1\n", "--columns fz=?"},
        {"t,x_mm,y,z\n0,0,0,0\n", ":1: only one of"},
        {"t,x,y,z,px\n0,0,0,0,1\n", "could both be px"},
        {"t,x (ft),y (ft),z (ft)\n0,0,0,0\n", "unknown unit \"ft\""},
        {"t,x_m,y_m,z_m\n0,2001,0,0\n", ":2: a position of 2001 m is over the limit"},
        {"t_s,x,y,z\n0,0,0,0\n86401,0,0,0\n", ":3: the recording is longer"},
        {"t,x,y,z\n0,0,0,0\n1e-6,0,0,0\n", "too fast for seconds"},
        {"t,x,y,z\n0,0,0,0\n.05,.3,0,0\n.1,.6,0,0\n", "6 m/s, too fast for an arm"},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++)
        assert_int_equal(refuse(cases[i][0], WITH(0), cases[i][1]).status, FW_ERR_FILE);
    refusal(scratch_file("t\0,\0x\0", 6), WITH(0), "save it as UTF-8");
    refuse(HEADER ROWS, WITH(.length_unit = "1/0"), "--length-unit takes");
    refuse(HEADER ROWS, WITH(.input_hz = -1), "--input-hz takes");
}

static void test_units_are_asked_for_together_and_options_win(void **state)
{
    (void)state;
    const char *text = HEADER "0,0,0,0,0,0,0,\n1,101,-200,300,1500,2000,-3000,tap\n";
    fw_error error = refuse(text, WITH(0), "--time-unit ms");
    assert_says(&error, "--length-unit");
    assert_says(&error, "--force-unit");
    same_as_clean(text, WITH(.time_unit = "ms", .length_unit = "1/1000", .force_unit = "mN"));
    same_as_clean(text, WITH(.input_hz = 1000, .length_unit = "mm", .force_unit = "0.001"));
    same_as_clean(HEADER "ms,mm,mm,mm,kN,kN,kN,\n" ROWS,
                  WITH(.time_unit = "s", .length_unit = "m", .force_unit = "N"));
}

static void test_thousands_or_decimals_is_never_guessed(void **state)
{
    (void)state;
    const char *text = "t_ms;x_mm;y_mm;z_mm\n0;1,234;0;0\n";
    refuse(text, WITH(0), "--decimal comma or --decimal point");
    fw_motion small = load(text, WITH(.decimal = "comma")), large = load(text, WITH(.decimal = "point"));
    assert_close(small.rows[0].position_m.x, 0.001234);
    assert_close(large.rows[0].position_m.x, 1.234);
    fw_motion_free(&small);
    fw_motion_free(&large);
}

static void test_large_timestamps_stay_exact(void **state)
{
    (void)state;
    fw_motion motion =
        load("%time,x,y,z\n1422318506392380001,0,0,0\n1422318506393380004,0,0,0\n", WITH(.time_unit = "ns"));
    assert_int_equal(motion.rows[1].time_ns, 1000003);
    fw_motion_free(&motion);
}

static void test_events_split_and_lose_their_guard(void **state)
{
    (void)state;
    static const char *const expected[] = {"=1+1", "b", "'tis", "\rx", "say \"hi\", then"};
    fw_motion motion = load("t,x,y,z,event\n0,0,0,0,'=1+1| b|\n.01,0,0,0,'tis\n.02,0,0,0,\"'\rx\"\n"
                            ".03,0,0,0,\"say \"\"hi\"\", then\"\n",
                            WITH(0));
    assert_int_equal(motion.event_count, FW_COUNT(expected));
    for (size_t i = 0; i < FW_COUNT(expected); i++) assert_string_equal(motion.events[i].text, expected[i]);
    fw_motion_free(&motion);
}

/* A log at 1 kHz that stalls for `stall` ticks in every 40 and then catches up. */
static file_path stalling_log(int rows, int stall)
{
    file_path path;
    FILE *file = scratch_open(&path);
    fputs("time,px,py,pz,fx,fy,fz,event,origin,age_ms\r\n", file);
    for (int i = 0; i < rows; i++) {
        int phase = i % 40,
            us = phase < stall ? (i - phase + stall) * 1000 - 3 * (stall - phase) : i * 1000 + i * 7919 % 200;
        fprintf(file, "%d.%06d,0.1,0.2,0.3,0,0,0,,received,12.5\r\n", 1800000000 + us / 1000000,
                us % 1000000);
    }
    assert_int_equal(fclose(file), 0);
    return path;
}

static void test_stalls_load_but_bursts_do_not(void **state)
{
    (void)state;
    fw_motion motion;
    /* Long enough to refill the read buffer. */
    assert_int_equal(load_and_remove(stalling_log(100000, 8), WITH(0), &motion, NULL), FW_OK);
    assert_int_equal(motion.row_count, 100000);
    assert_int_equal(motion.rows[1].time_ns, FW_US(3));
    fw_motion_free(&motion);
    refusal(stalling_log(4000, 39), WITH(0), "--input-hz 1000");
}

static file_path with_long_row(const char *piece, size_t count)
{
    file_path path;
    FILE *file = scratch_open(&path);
    fputs(HEADER ROWS "0.002,0,0,0,0,0,0,", file);
    for (size_t i = 0; i < count; i++) fputs(piece, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

static void test_limits(void **state)
{
    (void)state;
    refusal(with_long_row("a", 1025), WITH(0), ":4: an event of 1025 bytes");
    refusal(with_long_row(",", FW_FILE_MAX_COLUMNS), WITH(0), ":4: more than the limit of 4096 columns");
    refusal(with_long_row("a", FW_FILE_MAX_LINE_BYTES), WITH(0), ":4: the line is longer");
}

static void test_interpolates_and_holds(void **state)
{
    (void)state;
    fw_motion motion = load(HEADER ROWS, WITH(0));
    size_t cursor = 0;
    assert_close(fw_motion_at(&motion, -5, &cursor).force_n.z, 3);
    assert_close(fw_motion_at(&motion, FW_MS(9), &cursor).force_n.z, -3);
    assert_close(fw_motion_at(&motion, FW_US(250), &cursor).position_m.y, 0.1);
    fw_motion_free(&motion);
}

static void test_locale_changes_nothing(void **state)
{
    const char *slow = "t,x,y,z\n0,10.5,0,0\n0.25,0,0,0\n";
    fw_motion plain = load(HEADER ROWS, WITH(.length_unit = "1/32.5"));
    fw_error plain_error = refuse(slow, WITH(0), "0.25 apart");
    fw_motion_row plain_row = plain.rows[1];
    char plain_summary[sizeof plain.summary];
    memcpy(plain_summary, plain.summary, sizeof plain_summary);
    fw_motion_free(&plain);

    use_decimal_comma_locale();
    test_saved_forms_read_like_the_clean_one(state);
    fw_motion local = load(HEADER ROWS, WITH(.length_unit = "1/32.5"));
    assert_memory_equal(&local.rows[1], &plain_row, sizeof plain_row);
    assert_string_equal(local.summary, plain_summary);
    refuse(slow, WITH(0), strstr(plain_error.message, ":2: "));
    fw_motion_free(&local);
    setlocale(LC_ALL, "C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_saved_forms_read_like_the_clean_one),
        cmocka_unit_test(test_columns_option),
        cmocka_unit_test(test_bad_files_name_line_and_cause),
        cmocka_unit_test(test_units_are_asked_for_together_and_options_win),
        cmocka_unit_test(test_thousands_or_decimals_is_never_guessed),
        cmocka_unit_test(test_large_timestamps_stay_exact),
        cmocka_unit_test(test_events_split_and_lose_their_guard),
        cmocka_unit_test(test_stalls_load_but_bursts_do_not),
        cmocka_unit_test(test_limits),
        cmocka_unit_test(test_interpolates_and_holds),
        cmocka_unit_test(test_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
