/* Statuses, time, memory, reports and the log. See onhit.h for the conventions. */
#ifndef ONHIT_BASICS_H
#define ONHIT_BASICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define OH_API __attribute__((visibility("default")))
#else
#define OH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ---- */

/* The library's version, such as "0.1.0". Static text. */
OH_API const char *oh_version(void);

/* 0 is false and all else true; the library gives 0 or 1. It is as wide as P/Invoke takes a bool to be. */
typedef int32_t oh_bool;

typedef enum oh_status {
    OH_OK,
    OH_REFUSED,       /* The rules said no, and nothing changed. See oh_world_last_reason(). */
    OH_BAD_ARGUMENT,  /* Nothing changed. */
    OH_STALE_HANDLE,  /* The unit or instance is gone. Nothing changed. */
    OH_FAILED,        /* A load, a scenario or a save was at fault. See the report. */
    OH_OUT_OF_MEMORY, /* If later calls return it too, the world can only be restored or destroyed. */
    OH_BUSY,          /* A callback tried to change the world that called it. */
    OH_STOPPED /* The world passed `world_bytes` or `call_seconds`, and can only be restored or destroyed. Any call that
                  changes it may give this. */
} oh_status;

/* Why something was refused, ended or skipped. Scripts see the same words in lower case. */
typedef enum oh_reason {
    OH_REASON_NONE,
    OH_REASON_IMMUNE,
    OH_REASON_REQUIRES,
    OH_REASON_LIMIT,
    OH_REASON_CANCELLED,
    OH_REASON_DEAD,
    OH_REASON_UNKNOWN,
    OH_REASON_RUNNING,
    OH_REASON_BLOCKED,
    OH_REASON_COOLDOWN,
    OH_REASON_COST,
    OH_REASON_TARGET,
    OH_REASON_RANGE,
    OH_REASON_ROOM,
    OH_REASON_SLOPE,
    OH_REASON_HITBOX,
    OH_REASON_EXPIRED,
    OH_REASON_REMOVED,
    OH_REASON_DISPELLED,
    OH_REASON_DEATH,
    OH_REASON_DESPAWN,
    OH_REASON_RELOAD,
    OH_REASON_COMPLETED,
    OH_REASON_IMPACT,
    OH_REASON_WON,
    OH_REASON_LOST,
    OH_REASON_CHAIN,   /* The rule already ran on this branch of the chain. */
    OH_REASON_ROLL,    /* The rule failed its chance. */
    OH_REASON_MISSING, /* The rule needs a source, target or other unit that is not there. */
    OH_REASON_COUNT
} oh_reason;

/* Static text, such as "refused"; "?" for a value out of range. */
OH_API const char *oh_status_name(oh_status status);
/* Static text, such as "cooldown"; "?" for a value out of range. */
OH_API const char *oh_reason_name(oh_reason reason);

/* Time in flicks, in which milliseconds, thirds and the common frame lengths are exact. */
typedef int64_t oh_time;
#define OH_SECOND ((oh_time)705600000)
#define OH_FOREVER ((oh_time)INT64_MAX)

/* Rounds to the nearest flick. Below 0 and NaN give 0; a century or more gives OH_FOREVER. */
OH_API oh_time oh_time_from_seconds(double seconds);
/* OH_FOREVER gives INFINITY. */
OH_API double oh_time_to_seconds(oh_time time);

/* Metres. z is up. A unit that faces +x has +y to its right. */
typedef struct oh_vec3 {
    double x, y, z;
} oh_vec3;

/* Like realloc: `block` is NULL to allocate, `new_size` is 0 to free, and NULL is returned on failure.
 * Blocks must be aligned as malloc's are. A zeroed struct means the C library's allocator. */
typedef struct oh_allocator {
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} oh_allocator;

/* ---- Reports ---- */

typedef enum oh_severity { OH_SEVERITY_ERROR, OH_SEVERITY_WARNING, OH_SEVERITY_NOTE } oh_severity;

typedef struct oh_diagnostic {
    int32_t severity;    /* oh_severity */
    int32_t line;        /* 0 if it has none. */
    const char *file;    /* Relative to the project when inside it; "" if it has none. */
    const char *code;    /* Stable, such as "unknown-key". */
    const char *message; /* The cause and the fix. Further lines hold a traceback or a chain. */
    const char *text;    /* All of the above: "file:line: error: message [code]". */
} oh_diagnostic;

/* A list of diagnostics that the caller owns. NULL is a valid, empty report. */
typedef struct oh_report oh_report;
/* 0 for NULL. */
OH_API uint32_t oh_report_count(const oh_report *report);
/* NULL when out of range. The report owns the diagnostic and its text. */
OH_API const oh_diagnostic *oh_report_at(const oh_report *report, uint32_t index);
/* Frees the report and its diagnostics. NULL is allowed. */
OH_API void oh_report_destroy(oh_report *report);

/* A game's own log. The diagnostic is valid until the callback returns. A zeroed struct means no log. */
typedef struct oh_logger {
    void (*write)(void *user, const oh_diagnostic *diagnostic);
    void *user;
} oh_logger;

#ifdef __cplusplus
}
#endif

#endif
