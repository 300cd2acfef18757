/* Perceptual network metaphors: the state of a room's network, as things for any renderer to draw and for the
 * hand to feel. A metaphor watches a network model, and sets actuators. Unless a call says otherwise:
 * Thread: one at a time. Real time: no. */
#ifndef FEELWIRE_METAPHORS_H
#define FEELWIRE_METAPHORS_H

#include "feelwire/room_objects.h"

#define FW_MAX_GHOSTS 5
#define FW_MAX_REPLICAS 64
#define FW_MAX_METAPHORS 32 /**< The stock ones included. */
#define FW_MAX_ACTUATORS 32 /**< Likewise. */
#define FW_MAX_CONDITIONS 4
#define FW_MAX_RESPONSES 4

/** One member's network, smoothed. Trouble on a path is laid to the end that has caused it. */
typedef struct {
    uint32_t member;
    int64_t delay_ns, jitter_ns; /**< One way. */
    double loss;
    double bits_per_s; /**< That come from it; for this site, that it sends. */
    bool failed;       /**< It has answered no reply request; for this site, nobody has. */
    /** Half the round trip to it, whoever is to blame; for this site, to the farthest member. */
    int64_t path_delay_ns;
} fw_network_model;

/** Gives up to `most` models, this site's first, and returns how many; 0 while this member is alone.
 *  Thread: any. Real time: yes. */
FW_API size_t fw_room_networks(const fw_room *room, fw_network_model *models, size_t most);

/** What metaphors act through. Each has a level from 0 to 1 for each member. Applications add more. */
typedef uint32_t fw_actuator;
enum {
    /* Of another member. */
    FW_ACTUATOR_GHOSTS,
    FW_ACTUATOR_BREAK_UP,
    FW_ACTUATOR_GAUGE,
    /* Of this site. */
    FW_ACTUATOR_RAIN,
    FW_ACTUATOR_DARKNESS,
    FW_ACTUATOR_AREA, /**< Weather and light share it. */
    FW_ACTUATOR_VISCOSITY,
    FW_ACTUATOR_REPLICAS, /**< While it is 0, fw_metaphors_replicas() gives none. */
    FW_OWN_ACTUATORS,     /**< The first that fw_metaphors_add_actuator() gives. */
};

typedef struct {
    uint32_t size; /**< Set by fw_metaphors_def_default(). */
    bool stock;    /**< Start with the paper's metaphors. Default true. */
    bool
        felt; /**< The area and the viscosity act on the room's hand, and are not only shown. Default true. */
    /** The area's radius as it starts to shrink, and at its smallest. Default 0.25 and 0.08 m. */
    double widest_m, narrowest_m;
    /** If set, each update passes it the room's `count` models, in an array of FW_MAX_MEMBERS. It may change,
     * drop or add to them, and returns how many the metaphors are to watch. While a delay is held they come
     * with no delay, jitter or loss; fw_room_networks() has the real ones. */
    size_t (*model)(void *context, fw_network_model *models, size_t count);
    void *context;
} fw_metaphors_def;

typedef struct fw_metaphors fw_metaphors;

FW_API fw_metaphors_def fw_metaphors_def_default(void);

/** The room must outlive it, and can have one set that is felt, and any number that are not.
 *  Returns FW_OK, FW_ERR_INVALID or FW_ERR_NO_MEMORY. */
FW_API fw_status fw_metaphors_create(fw_room *room, const fw_metaphors_def *def, fw_metaphors **metaphors,
                                     fw_error *error);

/** Gives the hand its freedom back. NULL is allowed. */
FW_API void fw_metaphors_destroy(fw_metaphors *metaphors);

/** Runs every metaphor. Call it for each frame, or at least ten times a second. place_m is where the user is,
 *  which the area is around. A second without a call gives the hand its freedom back. */
FW_API void fw_metaphors_update(fw_metaphors *metaphors, int64_t now_ns, fw_vec3 place_m);

/** 0 while it is idle. For an actuator of this site, `member` is its own id. */
FW_API double fw_metaphors_level(const fw_metaphors *metaphors, fw_actuator actuator, uint32_t member);

/** The radius within which the user may take hold of things; INFINITY on a good network. */
FW_API double fw_metaphors_area_m(const fw_metaphors *metaphors);

/** A place where a member's tool may really be by now. */
typedef struct {
    fw_vec3 position_m;
    double likelihood; /**< They add up to 1. */
} fw_ghost;

/** Returns how many; 0 while that member's ghosts are idle. */
FW_API size_t fw_metaphors_ghosts(const fw_metaphors *metaphors, uint32_t member,
                                  fw_ghost ghosts[FW_MAX_GHOSTS]);

/** An object that is, or has just been, moved here on a claim. */
typedef struct {
    uint32_t object;
    double solidity; /**< Of the object: low while the claim is open, and rising to 1 once it is settled. */
    /** After a refusal, what is left of the replica, falling to 0; and where it was. Otherwise 0. */
    double fading;
    fw_movement refused_at;
} fw_replica;

/** Gives up to `most`, and returns how many. */
FW_API size_t fw_metaphors_replicas(const fw_metaphors *metaphors, fw_replica *replicas, size_t most);

/* Metaphors and actuators of an application's own. Its functions are called from fw_metaphors_update(), and
 * may read the metaphors but not change them. */

/** The fields of a model. */
typedef enum {
    FW_QUANTITY_DELAY_S,
    FW_QUANTITY_PATH_DELAY_S,
    FW_QUANTITY_JITTER_S,
    FW_QUANTITY_LOSS,
    FW_QUANTITY_BITS_PER_S,
    FW_QUANTITY_FAILED, /**< 0 or 1. */
    FW_QUANTITY_COUNT,
} fw_quantity;

/** A pre-condition. It holds once its value has been at or past `on` for on_after_ns, until that has been
 * back at `off` for off_after_ns. While it holds, its strength goes from 0.05 near `off` to 1 at `full`. With
 * `on` below `off`, it watches for a fall. */
typedef struct {
    fw_quantity quantity;
    /** If set, it gives the value instead. */
    double (*measure)(void *context, const fw_network_model *model);
    double on, off, full;
    int64_t on_after_ns, off_after_ns;
} fw_condition;

typedef struct {
    fw_actuator actuator;
    double gain; /**< The share of the metaphor's level that it gets: over 0, and at most 1. */
} fw_response;

typedef struct {
    uint32_t size; /**< Set by fw_metaphor_def_default(). */
    bool of_site;  /**< It watches this site's model. Otherwise, the default, each other member's. */
    uint32_t condition_count;
    fw_condition conditions[FW_MAX_CONDITIONS];
    bool needs_all; /**< Its strength is its weakest condition's. By default it is its strongest's. */
    /** If set, it turns a strength over 0 into the level to aim for, from 0 to 1. */
    double (*logic)(void *context, const fw_network_model *model, double strength);
    void *context;            /**< For `logic` and `measure`. */
    int64_t rise_ns, fall_ns; /**< The least time from level 0 to 1, and back. Default 0.5 and 1 s. */
    uint32_t response_count;
    fw_response responses[FW_MAX_RESPONSES];
} fw_metaphor_def;

typedef uint32_t fw_metaphor;
enum {
    FW_METAPHOR_GHOSTS,
    FW_METAPHOR_BREAK_UP,
    FW_METAPHOR_GAUGE,
    FW_METAPHOR_WEATHER,
    FW_METAPHOR_LIGHT,
    FW_METAPHOR_VISCOSITY,
    FW_METAPHOR_REPLICAS,
    FW_OWN_METAPHORS, /**< The first that fw_metaphors_add() gives. */
};

/** How the levels that several metaphors give one actuator make its own. */
typedef enum {
    FW_COMBINE_HIGHEST, /**< As for the stock actuators, but for the area. */
    FW_COMBINE_LAYERS,  /**< Each covers its share of what the others leave: 1 - (1 - a)(1 - b). */
    FW_COMBINE_SUM,     /**< Up to 1. */
} fw_combining;

FW_API fw_metaphor_def fw_metaphor_def_default(void);

/** Copies def, and sets *metaphor unless that is NULL. Returns FW_OK, FW_ERR_INVALID or FW_ERR_FULL. */
FW_API fw_status fw_metaphors_add(fw_metaphors *metaphors, const fw_metaphor_def *def, fw_metaphor *metaphor,
                                  fw_error *error);

/** Reads a metaphor, to retune it. Returns FW_OK or FW_ERR_UNKNOWN. */
FW_API fw_status fw_metaphors_get(const fw_metaphors *metaphors, fw_metaphor metaphor, fw_metaphor_def *def);

/** Replaces a metaphor, whose level goes on from where it is. A NULL def removes it, and a later
 *  fw_metaphors_add() may give its number again. Returns FW_OK, FW_ERR_INVALID or FW_ERR_UNKNOWN. */
FW_API fw_status fw_metaphors_set(fw_metaphors *metaphors, fw_metaphor metaphor, const fw_metaphor_def *def,
                                  fw_error *error);

/** Makes an actuator, which fw_metaphors_level() reads. Returns FW_OK, FW_ERR_INVALID or FW_ERR_FULL. */
FW_API fw_status fw_metaphors_add_actuator(fw_metaphors *metaphors, fw_combining combining,
                                           fw_actuator *actuator);

#endif
