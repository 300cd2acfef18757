/* Finds the first sample of a contact. A force that flickers around the threshold is one contact. */
#ifndef FW_TRANSPORT_CONTACT_H
#define FW_TRANSPORT_CONTACT_H

#include "base/vec.h"

/* Zeroed, it touches nothing. */
typedef struct {
    bool touching;
    int64_t touched_ns;
} fw_contact;

static inline bool fw_contact_begins(fw_contact *contact, int64_t time_ns, fw_vec3 force_n,
                                     double threshold_n)
{
    if (fw_dot(force_n, force_n) <= threshold_n * threshold_n) {
        contact->touching &= time_ns - contact->touched_ns < FW_MS(20);
        return false;
    }
    bool begins = !contact->touching;
    *contact = (fw_contact){true, time_ns};
    return begins;
}

#endif
