#include "base/numbers.h"
#include "files/impairment.h"
#include "scratch_file.h"

static fw_status load(const char *text, fw_impairment *impairment, fw_error *error)
{
    file_path path = scratch_file(text, strlen(text));
    fw_status status = fw_impairment_load(path.text, impairment, error);
    remove(path.text);
    return status;
}

static void test_every_layout_reads_alike(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "0.02 0.25 40 10",
        "0.02,0.25,40,10,\n",
        "2%, 25 %, 40ms, 10 ms\n",
        "2%,25%,40\xC2\xA0ms,10\n",
        "%minLoss,%maxLoss,delay,jitter\n2,25,40,10\n",
        "\xEF\xBB\xBFRun 3\r\n\r\n0,02\r\n0,25 ! bursts\r\n40 # delay\r\n1e1\r\n",
        "sep=;\n0,02;0,25;40;10\n",
        "\"0,02\",\"0,25\",40,10\n",
        "Lab\nJitter (ms)\tDelay (s)\tMax loss (%)\tMin loss %\n10\t0.04\t25\t2\n",
        "delay max jitter minimum loss maximum loss\n40 10 .02 .25\n",
        "# delay,jitter,minLossRate,maxLossRate\n40,10,0.02,0.25\n",
        "Minimum loss, maximum loss, delay and jitter of the lab\n0.02 0.25 40 10\n",
        "[network]\nJITTER=10\ndelay_ms: 40 // one way\nmax-loss 25%\nminLossRate = 0,02;\n",
        "name,value\nminLossRate,0.02\nmaxLossRate,0.25\ndelay,40\njitter,10\n",
        "pmin=0.02, pmax=0.25, delay=40 ms, jitter=10",
    };
    for (size_t i = 0; i < FW_COUNT(forms); i++) {
        fw_impairment read;
        fw_error error;
        if (load(forms[i], &read, &error) != FW_OK) fail_msg("%s\nfor:\n%s", error.message, forms[i]);
        assert_close(read.min_loss, 0.02);
        assert_close(read.max_loss, 0.25);
        assert_close(read.delay_ms, 40);
        assert_close(read.jitter_ms, 10);
    }
}

static void test_bad_files_name_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "only 0 of the four"},
        {"0,01\n0,2\n", ":2: only 2 of the four"},
        {"0 0 1 1\n1\n", ":2: more than four"},
        {"0\n20\n1\n1\n", ":2: maxLossRate is 20; it must be a share"},
        {"0 101% 1 1", "maxLossRate is 101%"},
        {"0.2\n0.1\n1\n1\n", ":2: maxLossRate 0.1 is below minLossRate 0.2"},
        {"0 0 60001 1", "0 to 60000 ms"},
        {"0 0 1 -1", "jitter is -1"},
        {"0 0 1,500 1", "decimals or thousands"},
        {"0 0 1.2.3 1", "not a number"},
        {"0 0 5% 1", "delay has the unit \"%\""},
        {"0 1ms 5 1", "maxLossRate has the unit \"ms\""},
        {"0 0 nan 1", ":1: \"nan\" is neither"},
        {"delay jiter min max\n0 0 1 1\n", ":1: cannot tell the order"},
        {"% min loss, % max loss, delay, jitter\n0.5 1 1 1\n", ":1: cannot tell the order and units"},
        {"min max delay jitter\n% % s s\n0 1 1 1\n", ":2: \"%\" is neither"},
        {"0\n0\n10 # jitter\n40 # delay\n", ":3: by its place this number is delay"},
        {"delay = 1\n0 0 1\n", ":2: some numbers have names"},
        {"delay = 1\nlatency = 1\n", ":2: delay is given twice; the first is on line 1"},
        {"dealy = 1\n", ":1: \"dealy\" is neither"},
        {"delay =\n", ":1: delay needs a number"},
        {"dealy 1\nmin 0\nmax 0\njitter 0\n", "delay is missing (line 1 is read as a title)"},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        fw_impairment read;
        fw_error error;
        if (load(cases[i][0], &read, &error) != FW_ERR_FILE) fail_msg("accepted:\n%s", cases[i][0]);
        assert_says(&error, cases[i][1]);
    }
}

static void test_the_ends_of_the_ranges_are_allowed(void **state)
{
    (void)state;
    fw_impairment read;
    assert_int_equal(load("0 100% 60s 0", &read, NULL), FW_OK);
    assert_true(read.max_loss == 1 && read.delay_ms == 60000);
    assert_int_equal(load("35% 0.35 0 60000", &read, NULL), FW_OK);
}

static void test_locale_changes_nothing(void **state)
{
    use_decimal_comma_locale();
    test_every_layout_reads_alike(state);
    test_bad_files_name_line_and_cause(state);
    setlocale(LC_ALL, "C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_layout_reads_alike),
        cmocka_unit_test(test_bad_files_name_line_and_cause),
        cmocka_unit_test(test_the_ends_of_the_ranges_are_allowed),
        cmocka_unit_test(test_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
