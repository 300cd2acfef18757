/* Streams of samples, where the newest wins; key updates and events, which arrive once and in order. */
#ifndef FEELWIRE_STREAM_H
#define FEELWIRE_STREAM_H

#include "feelwire/site.h"

#define FW_MAX_CHANNELS 256
#define FW_MAX_EVENT_BYTES 1024
#define FW_MAX_PENDING_MESSAGES 1024

/** What a stream carries, and the step that each field is rounded to. A value may be up to 2^31 steps. */
enum {
    FW_POSITION = 1 << 0,    /**< 1 µm */
    FW_ORIENTATION = 1 << 1, /**< 0.000001 for each part of a unit quaternion */
    FW_VELOCITY = 1 << 2,    /**< 1 µm/s */
    FW_FORCE = 1 << 3,       /**< 1 mN */
    FW_TORQUE = 1 << 4,      /**< 0.01 mN·m */
    FW_GRIPPER = 1 << 5,     /**< 0.000001, in a unit of the application's choice */
    FW_BUTTONS = 1 << 6,     /**< 32 bits, never interpolated */
};

typedef struct {
    fw_vec3 position_m;
    fw_quat orientation;
    fw_vec3 velocity_m_per_s;
    fw_vec3 force_n;
    fw_vec3 torque_nm;
    double gripper;
    uint32_t buttons;
    /** Set when a sample is read; a writer's come from its fw_writer_def. Absent fields read as zero or
     *  no rotation, and channels past channel_count are left alone. */
    uint32_t fields, channel_count;
    double channels[FW_MAX_CHANNELS];
} fw_sample;

/** Handles are plain values, good until their site is destroyed. A zeroed one is refused. */
typedef struct {
    uint32_t index, generation;
} fw_writer;

typedef struct {
    uint32_t index, generation;
} fw_reader;

/** How far what is played may stray from what was written, when a stream is thinned. Vectors are judged by
 *  their length. Every change of buttons is sent. */
typedef struct {
    double position_m;       /**< Default 0.25 mm. */
    double angle_rad;        /**< Default 0.0025: the same at the tip of a 100 mm tool. */
    double share;            /**< Of a force, torque or velocity. Default 0.1. The next three come on top. */
    double force_n;          /**< Default 0.05 N. */
    double torque_nm;        /**< Default 0.005 N·m. */
    double velocity_m_per_s; /**< Default 0.01 m/s. */
    double channel;          /**< The gripper and each channel, in their own units. Default 0.00025. */
} fw_bound;

/** Which samples fw_write() makes key updates of. By default none. The far site must take them with
 *  fw_next_message(). A key that finds the queue full goes to the first later sample that finds room. */
typedef struct {
    uint32_t every_samples; /**< Every n-th sample; 0 for off. */
    int64_t every_ns;       /**< One in each such period; 0 for off. */
    bool at_rest;      /**< When the position has stayed within still_m for 50 ms, or the writing pauses. */
    bool at_collision; /**< The first with a force above the bound's force_n, after 20 ms without. */
    bool at_turns;     /**< When the position has come back by still_m along any axis. */
    double still_m;    /**< Smaller movements are noise. Default 0.1 mm. */
} fw_key_rules;

typedef struct {
    uint32_t size;             /**< Set by fw_writer_def_default(). */
    uint32_t stream;           /**< Below FW_MAX_STREAMS; the far reader names the same number. Default 0. */
    uint32_t fields;           /**< Default FW_POSITION | FW_FORCE. */
    uint32_t channel_count;    /**< The application's own channels. Default 0. */
    uint32_t channel_decimals; /**< Their step is 10^-decimals, 0 to 9. Default 6. */
    uint32_t priority;         /**< 1 to FW_MAX_PRIORITY. Default 3. */
    /** Send only what the far site could not predict within the bound, for about 9 ms more lag. This changes
     * the stimulus, so it is off by default. Of the other protocols, only ALPHAN can. */
    bool thin;
    fw_bound bound; /**< Also the measure by which a narrow link thins an exact stream. */
    fw_key_rules keys;
    fw_alphan_marks alphan;
} fw_writer_def;

typedef enum {
    FW_EXACT,  /**< Every sample is sent. */
    FW_THIN,   /**< Samples are left out, within the bound. */
    FW_COARSE, /**< The link is too narrow even for that. */
} fw_fidelity;

typedef struct {
    fw_fidelity fidelity;     /**< The worst of the last 250 ms of sending. */
    uint64_t samples_thinned; /**< Left out so far. An exact stream that has never been thinned has 0. */
} fw_writer_status;

typedef enum {
    FW_PLAYOUT_ADAPTIVE, /**< As little buffer as the path's jitter and loss allow. */
    FW_PLAYOUT_FIXED,    /**< buffer_ns behind the fastest arrivals. */
    FW_PLAYOUT_OFF,      /**< The newest sample, as it came. */
} fw_playout_mode;

typedef struct {
    uint32_t size;           /**< Set by fw_reader_def_default(). */
    uint32_t stream;         /**< Default 0. */
    uint32_t max_channels;   /**< Room for the far application's own channels. Default 32. */
    fw_playout_mode playout; /**< Default FW_PLAYOUT_ADAPTIVE. */
    int64_t buffer_ns;       /**< For FW_PLAYOUT_FIXED: 0 to 400 ms. */
    /** By default a stale reading's force, torque and velocity fade to zero. Set this to keep them, for a
     *  log or a plot. */
    bool hold_when_stale;
} fw_reader_def;

typedef enum {
    FW_RECEIVED,     /**< At a sample that arrived, or between two neighbours that both did. */
    FW_INTERPOLATED, /**< Across samples that are missing or were thinned out. */
    FW_PREDICTED,    /**< Past the newest sample, by at most 55 ms. */
    FW_STALE,        /**< Further past it: the stream has stopped. */
} fw_origin;

typedef struct {
    fw_origin origin;
    bool thinned; /**< The far site was leaving samples out here, by choice or because its link is narrow. */
    bool hold_missed; /**< Under fw_site_hold_delay(): the value is not that old; see fw_hold_status. */
    int64_t age_ns;   /**< Since the far site took this value; when predicted or stale, the newest sample. */
    fw_alphan_marks alphan; /**< Of the newest update. */
    fw_sample sample;
} fw_reading;

typedef enum { FW_EVENT, FW_KEY_UPDATE } fw_message_kind;

typedef struct {
    fw_message_kind kind;
    int64_t sent_ns; /**< When the far site sent it, on our clock. */
    size_t size;     /**< An event's bytes. A zero follows them, so text can be used as it is. */
    uint8_t bytes[FW_MAX_EVENT_BYTES + 1];
    bool collision;  /**< It comes from fw_write_collision(), or the rule at_collision. */
    uint32_t stream; /**< A key update's stream and value. */
    fw_sample sample;
} fw_message;

FW_API fw_writer_def fw_writer_def_default(void);
FW_API fw_reader_def fw_reader_def_default(void);

/** Opens a stream to write, or one of the far site's to read, and reserves its memory.
 *  Thread: any, before or after the link is up. Real time: no.
 *  Returns FW_OK, FW_ERR_NO_MEMORY, or FW_ERR_INVALID if def is bad or the stream is open already. */
FW_API fw_status fw_writer_open(fw_site *site, const fw_writer_def *def, fw_writer *writer, fw_error *error);
FW_API fw_status fw_reader_open(fw_site *site, const fw_reader_def *def, fw_reader *reader, fw_error *error);

/** Sends a sample taken at now_ns. Spacing may be uneven. Thread: servo. Real time: yes.
 *  Returns FW_OK, or FW_ERR_INVALID, with nothing sent, if a value is not finite or out of range or
 *  now_ns is not at least 1 µs after the last sample's. */
FW_API fw_status fw_write(fw_site *site, fw_writer writer, int64_t now_ns, const fw_sample *sample);

/** As fw_write(), and the far site also gets the sample as a message, once and in order with this
 *  stream's other key updates. Returns FW_ERR_FULL, with nothing sent, if FW_MAX_PENDING_MESSAGES wait. */
FW_API fw_status fw_write_key(fw_site *site, fw_writer writer, int64_t now_ns, const fw_sample *sample);

/** As fw_write_key(), for a sample that tells of a collision. ALPHAN sends it ahead of other objects. */
FW_API fw_status fw_write_collision(fw_site *site, fw_writer writer, int64_t now_ns, const fw_sample *sample);

/** One of this site's own streams, as it should be shown here at now_ns: held back by the protocol's local
 * lag, so that both sites see an action at the same time. It reaches back 1024 samples. Thread: any. Real
 * time: yes. Returns FW_OK, FW_ERR_INVALID, or FW_ERR_EMPTY before the first is due. */
FW_API fw_status fw_read_local(fw_site *site, fw_writer writer, int64_t now_ns, fw_reading *reading);

/** Tells whether a stream is still exact. Thread: any. Real time: yes. Returns FW_OK or FW_ERR_INVALID. */
FW_API fw_status fw_writer_get_status(fw_site *site, fw_writer writer, fw_writer_status *status);

/** The far stream as it should be played at now_ns. Thread: servo. Real time: yes.
 *  Returns FW_OK, FW_ERR_INVALID, or FW_ERR_EMPTY before the first sample; then the reading is stale and
 *  zero. Pass any force made from it through fw_guard(). */
FW_API fw_status fw_read(fw_site *site, fw_reader reader, int64_t now_ns, fw_reading *reading);

/** For logging: gives each sample that came, in order and exactly as sent, with the time it was taken on
 *  our clock. At the start and at a gap it waits 400 ms for stragglers. A sample is kept until 2048 more have
 * been sent. Thread: one at a time, which need not be that of fw_read(). Real time: yes. Returns FW_OK,
 * FW_ERR_EMPTY or FW_ERR_INVALID. */
FW_API fw_status fw_read_next(fw_site *site, fw_reader reader, int64_t now_ns, int64_t *taken_ns,
                              fw_sample *sample);

/** Queues an event, which arrives once and in order with other events, however long an outage lasts.
 *  Thread: any. Real time: yes.
 *  Returns FW_OK, FW_ERR_INVALID past FW_MAX_EVENT_BYTES, or FW_ERR_FULL: try again later. */
FW_API fw_status fw_send_event(fw_site *site, int64_t now_ns, const void *bytes, size_t size);

/** Takes the next event or key update. If the application takes none, the far site's queue fills up;
 *  nothing is dropped. Thread: one at a time. Real time: yes. Returns FW_OK or FW_ERR_EMPTY. */
FW_API fw_status fw_next_message(fw_site *site, fw_message *message);

/** A word for an origin, such as "predicted". */
FW_API const char *fw_origin_text(fw_origin origin);

/** A word for a fidelity, such as "exact". */
FW_API const char *fw_fidelity_text(fw_fidelity fidelity);

#endif
