#include "base/numbers.h"
#include "files/net_trace.h"
#include "scratch_file.h"

#define REPLY(stamp, sequence, time)                                                                         \
    "[" stamp "] 64 bytes from host: icmp_seq=" sequence " ttl=63 time=" time "\n"

static fw_status load(const char *text, fw_net_trace *trace, fw_error *error)
{
    file_path path = scratch_file(text, strlen(text));
    fw_status status = fw_net_trace_load(path.text, trace, error);
    remove(path.text);
    return status;
}

static void test_every_form_reads_alike(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "seconds,delay_ms\n0,42.5\n0.01,-1\n0.02,12\n",
        "5,42.5\n5.01,-1\n5.02,12",
        "# Uplink, January\n0,42.5,\n0.01,-7,\n0.02,12,\n",
        "Uplink\r\n\r\nSeconds;Delay (ms)\r\n0;42,5\r\n0,01;-1\r\n0,02;12\r\n",
        "0 42,5\n0,01   -1\n0,02 12\n",
        "note\tlatency\ttime\n\tus\tms\n\t42500\t0\nlost\t-1\t10\n\t12000\t20\n",
        /* Wrapped, out of order, with a duplicate and a loss. */
        ("PING host\n" REPLY("1700000000.044", "1", "24 ms")
             REPLY("1700000000.085", "65535",
                   "85.0 ms") "[1700000000.09] From router icmp_seq=0 Destination Host "
                              "Unreachable\n" REPLY("1700000000.120", "1",
                                                    "100 ms (DUP!)") "3 packets transmitted, time 20ms\n"),
    };
    static const fw_net_trace_row expected[] = {{0, FW_US(42500)}, {FW_MS(10), -1}, {FW_MS(20), FW_MS(12)}};
    for (size_t i = 0; i < FW_COUNT(forms); i++) {
        fw_net_trace trace;
        fw_error error;
        if (load(forms[i], &trace, &error) != FW_OK) fail_msg("%s\nfor:\n%s", error.message, forms[i]);
        assert_int_equal(trace.row_count, FW_COUNT(expected));
        assert_memory_equal(trace.rows, expected, sizeof expected);
        fw_net_trace_free(&trace);
    }
}

static void test_bad_traces_name_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"0,1\n", "at least two rows"},
        {"0,1\n0,2\n", "at least two rows"},
        {"0,1\n2,1\n1,1\n", ":3: time goes backwards"},
        {"0,1\n1,60001\n", ":2: the delay is over the limit"},
        {"0,1\n1e300,1\n", ":2: the trace is longer"},
        {"0,n/a\n1,1\n2,1\n", ":1: column 2 holds \"n/a\""},
        {"0,1\n1,inf\n", ":2: column 2 holds \"inf\""},
        {"0,1\n1,2,5\n", ":2: 3 cells"},
        {"0;1,234\n1;2,345\n", "decimals or thousands"},
        {"seconds,rtt_ms\n0,1\n1,1\n", ":1: cannot tell which columns"},
        {"1,0,1\n2,1,1\n", ":1: cannot tell which columns"},
        {"64 bytes from host: icmp_seq=1 ttl=63 time=1 ms\n", "ping -D"},
        {REPLY("1", "1", "1 ms") REPLY("2", "2", "1"), ":2: the reply is damaged"},
        {REPLY("1", "1", "1 ms") "PING host\n", ":2: a second run"},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        fw_net_trace trace;
        fw_error error;
        if (load(cases[i][0], &trace, &error) != FW_ERR_FILE) fail_msg("accepted:\n%s", cases[i][0]);
        assert_says(&error, cases[i][1]);
        assert_null(trace.rows);
    }
}

static void test_shared_traces(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        size_t rows, lost;
    } traces[] = {
        {"network/5g_rural_outage.csv", 2042, 0}, {"network/5g_urban_n78.csv", 4134, 0},
        {"network/argentina_spain.csv", 324, 0},  {"network/starlink_uplink.csv", 10000, 4},
        {"as-found/starlink_ping.txt", 3094, 96},
    };
    for (size_t i = 0; i < FW_COUNT(traces); i++) {
        fw_net_trace trace;
        assert_int_equal(fw_net_trace_load(shared_trace(traces[i].name).text, &trace, NULL), FW_OK);
        size_t lost = 0;
        for (size_t row = 0; row < trace.row_count; row++) lost += trace.rows[row].delay_ns < 0;
        assert_int_equal(trace.row_count, traces[i].rows);
        assert_int_equal(lost, traces[i].lost);
        fw_net_trace_free(&trace);
    }
}

static void test_locale_changes_nothing(void **state)
{
    use_decimal_comma_locale();
    test_every_form_reads_alike(state);
    test_bad_traces_name_line_and_cause(state);
    setlocale(LC_ALL, "C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_form_reads_alike),
        cmocka_unit_test(test_bad_traces_name_line_and_cause),
        cmocka_unit_test(test_shared_traces),
        cmocka_unit_test(test_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
