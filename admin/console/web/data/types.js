// The parts of the API's replies that the console reads.

/** @typedef {number | string | boolean} Value */
/** @typedef {{[name: string]: Value | Settings}} Settings */
/** @typedef {{field: string, old: Value, new: Value}} Change */
/** @typedef {{field: string, message: string}} Warning */
/** @typedef {{count: number, p50Seconds: number, p99Seconds: number}} Times */
/** @typedef {{name: string, failed: number, wait: Times, run: Times}} NamedTask */
/** @typedef {{diagnosis: string, explanation: string, change: Settings}} Advice */
/** @typedef {{name: string, pool: string, until: string, reason: string}} Silence */
/** @typedef {{p50: number, p99: number} | null} Spread */

/**
 * @typedef {object} Pool
 * @property {string} name
 * @property {string} service
 * @property {string} instance
 * @property {number} version
 * @property {string} state
 * @property {Settings & {maxPoolSize: number, queueCapacity: number}} settings
 * @property {Record<string, string>} origins
 * @property {Record<string, string>} yields
 * @property {Record<string, {expiresIn: string | null, persisted: boolean}>} overrides
 * @property {Warning[]} warnings
 * @property {Guard | null} guard
 * @property {Stats} stats
 */

/** @typedef {Pool & {changes: Change[], persisted: boolean}} ChangedPool */

/**
 * @typedef {object} Stats
 * @property {number} active
 * @property {number} queued
 * @property {number} completed
 * @property {number} rejected
 * @property {{waitSeconds: number}} peaks
 * @property {NamedTask[]} named
 */

/**
 * @typedef {object} Guard
 * @property {"running" | "kept" | "inconclusive" | "reverted"} state
 * @property {number} version
 * @property {string} remaining
 * @property {number} progress
 * @property {string} explanation
 * @property {Observation} before
 * @property {Observation} after
 */

/**
 * @typedef {object} Observation
 * @property {number} seconds
 * @property {number} completedPerSecond
 * @property {number} rejectedPerSecond
 * @property {number} meanWaitSeconds
 */

/**
 * @typedef {object} Sample
 * @property {string} time
 * @property {number} version
 * @property {number} threads
 * @property {number} busyThreads
 * @property {number} maxPoolSize
 * @property {number} queued
 * @property {number} queueCapacity
 * @property {number} submittedPerSecond
 * @property {number} completedPerSecond
 * @property {number} failedPerSecond
 * @property {number} rejectedPerSecond
 * @property {number} droppedPerSecond
 * @property {Spread} waitSeconds
 * @property {Spread} runSeconds
 */

/**
 * @typedef {object} ChangeRecord
 * @property {number} version
 * @property {string} time
 * @property {string} origin
 * @property {string} actor
 * @property {string} reason
 * @property {string} note
 * @property {Change[]} changes
 */

/**
 * @typedef {object} Worker
 * @property {number} threadId
 * @property {boolean} active
 * @property {string | null} task
 * @property {boolean} longRunning
 * @property {number | null} runningSeconds
 */

/**
 * @typedef {object} Alert
 * @property {string} name
 * @property {string} pool
 * @property {"pending" | "firing"} state
 * @property {string} since
 * @property {string} summary
 * @property {boolean} silenced
 * @property {Advice} advice
 */

export {};
