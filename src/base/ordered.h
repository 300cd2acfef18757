/* For data that one thread rewrites while another reads it. Every word is atomic and ordered, which costs
 * nothing on x86 and keeps a torn read defined: a reader that sees any new word also sees that the number or
 * stamp in front of it has changed. */
#ifndef FW_BASE_ORDERED_H
#define FW_BASE_ORDERED_H

#include <stdatomic.h>

#define FW_STORE(place, value) atomic_store_explicit(place, value, memory_order_release)
#define FW_LOAD(place) atomic_load_explicit(place, memory_order_acquire)

#endif
