/* Real recordings, which are not ours to distribute. */
#include "base/numbers.h"
#include "files/motion.h"
#include "scratch_file.h"

static fw_motion load(file_path path, fw_motion_options options)
{
    fw_motion motion;
    fw_error error;
    if (fw_motion_load(path.text, &options, &motion, &error) != FW_OK) fail_msg("%s", error.message);
    return motion;
}

static void asks_for(file_path path, const char *columns, const char *first, const char *second)
{
    fw_motion motion;
    fw_error error;
    assert_int_equal(fw_motion_load(path.text, &(fw_motion_options){.columns = columns}, &motion, &error),
                     FW_ERR_FILE);
    assert_says(&error, first);
    assert_says(&error, second);
}

static file_path first_rows(file_path whole, size_t rows)
{
    file_path path;
    FILE *from = fopen(whole.text, "rb"), *to = scratch_open(&path);
    char line[512];
    assert_non_null(from);
    for (size_t i = 0; i <= rows && fgets(line, sizeof line, from); i++) fputs(line, to);
    fclose(from);
    assert_int_equal(fclose(to), 0);
    return path;
}

static void test_clean_recordings_need_no_options(void **state)
{
    (void)state;
    static const char *const names[] = {"motion/fr3_teleop_a.csv", "motion/panda_trace_a.csv",
                                        "motion/raven_left_a.csv", "motion/tum_drag_tap.csv",
                                        "motion/ur_guided_a.csv"};
    static const size_t cuts[] = {1, 2, 3, 100, 3000, 1000000};
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        for (size_t j = 0; j < FW_COUNT(cuts); j++) {
            file_path path = first_rows(shared_trace(names[i]), cuts[j]);
            fw_motion motion = load(path, (fw_motion_options){0});
            remove(path.text);
            assert_true(motion.row_count == cuts[j] || motion.row_count > 10000);
            assert_int_equal(motion.rows[motion.row_count - 1].time_ns, FW_MS((int64_t)motion.row_count - 1));
            fw_motion_free(&motion);
        }
    }
}

static void test_tum(void **state)
{
    (void)state;
    file_path path = shared_trace("as-found/tum_sDB.txt");
    const char *columns = "time,MP_x,MP_y,MP_z,SF_x,SF_y,SF_z";
    asks_for(path, NULL, "--columns px=?,py=?,pz=?,fx=?", "--time-unit ms");
    asks_for(path, columns, "--time-unit ms", "too fast for an arm: give --length-unit");
    fw_motion motion =
        load(path, (fw_motion_options){.columns = columns, .time_unit = "ms", .length_unit = "1/32.5"});
    assert_int_equal(motion.row_count, 2999);
    assert_int_equal(motion.rows[2998].time_ns, FW_MS(2998));
    assert_close(motion.rows[2998].position_m.z, -0.999109 / 32.5);
    assert_close(motion.rows[2998].force_n.z, 3.173818);
    fw_motion_free(&motion);
}

static void test_raven(void **state)
{
    (void)state;
    file_path path = shared_trace("as-found/raven_range.csv");
    const char *columns = "px=field0,py=field1,pz=field2";
    asks_for(path, NULL, "--columns px=?", "--input-hz 1000");
    asks_for(path, columns, "--input-hz 1000", "--length-unit, perhaps um");
    fw_motion motion =
        load(path, (fw_motion_options){.columns = columns, .length_unit = "um", .input_hz = 1000});
    assert_int_equal(motion.row_count, 2999);
    assert_int_equal(motion.rows[2998].time_ns, FW_MS(2998));
    assert_close(motion.rows[2998].position_m.x, -0.094858);
    fw_motion_free(&motion);
}

static void test_chai3d(void **state)
{
    (void)state;
    file_path path = shared_trace("as-found/chai3d_reach_4khz.csv");
    const char *columns = "-,time,px,py,pz,fx,fy,fz";
    asks_for(path, NULL, "no header", "--columns time=?");
    asks_for(path, columns, "--time-unit ms", "4000 Hz");
    fw_motion motion = load(path, (fw_motion_options){.columns = columns, .time_unit = "ms"});
    assert_int_equal(motion.row_count, 3000);
    assert_int_equal(motion.rows[1].time_ns, 253247);
    assert_close(motion.rows[2999].position_m.x, 0.0343629);
    fw_motion_free(&motion);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_clean_recordings_need_no_options),
        cmocka_unit_test(test_tum),
        cmocka_unit_test(test_raven),
        cmocka_unit_test(test_chai3d),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
