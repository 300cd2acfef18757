/* Couples two hands for ten seconds.
 *   two_hands listen 7400 hands.key             at one site; creates the key file
 *   two_hands call localhost:7400 hands.key     at the other, with a copy of it */
#include "device.h"

#include <feelwire/feelwire.h>
#include <stdio.h>
#include <string.h>

static void servo_loop(fw_site *site)
{
    int64_t next_ns = fw_now_ns();
    for (int tick = 0; tick < 10000; tick++) {
        fw_sleep_until(next_ns += FW_MS(1));
        /* These three lines may as well run in a vendor's servo callback. */
        fw_vec3 force_n;
        fw_couple(site, fw_now_ns(), device_position(), &force_n);
        device_set_force(force_n);
        if (tick % 500 == 0) printf("x %6.1f mm   force %5.2f N\n", 1e3 * device_position().x, force_n.x);
    }
    device_set_force((fw_vec3){0, 0, 0});
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: two_hands listen PORT KEY_FILE | two_hands call HOST:PORT KEY_FILE\n", stderr);
        return 2;
    }
    bool listens = strcmp(argv[1], "listen") == 0;
    fw_site_def def = fw_site_def_default();
    def.device = device_open(listens);

    fw_site *site = NULL;
    fw_udp *udp = NULL;
    fw_error error;
    bool failed = listens ? fw_key_load_or_create(argv[3], &def.key, NULL, &error)
                          : fw_key_load(argv[3], &def.key, &error);
    failed = failed || fw_site_create(&def, &site, &error) ||
             (listens ? fw_udp_listen : fw_udp_connect)(site, argv[2], NULL, &udp, &error) ||
             fw_udp_wait(udp, FW_SECONDS(60), &error);
    if (failed) fprintf(stderr, "%s\n", error.message);
    else servo_loop(site);

    fw_udp_close(udp, 0, NULL);
    fw_site_destroy(site);
    return failed;
}
