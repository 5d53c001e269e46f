// The PromQL that both dashboards share.

/** Builds queries on the pools that a set of label matchers selects. */
export class Pools {
  /** @param {string} matchers */
  constructor(matchers) {
    this.matchers = matchers;
  }

  /** @param {string} metric Its name after `dynpool_`. */
  gauge(metric) {
    return `dynpool_${metric}{${this.matchers}}`;
  }

  /** @param {string} metric */
  rate(metric) {
    return `rate(${this.gauge(metric)}[$__rate_interval])`;
  }

  /**
   * @param {number} q
   * @param {string} histogram
   * @param {string[]} labels Those to keep apart.
   */
  quantile(q, histogram, ...labels) {
    const buckets = sum(this.rate(`${histogram}_bucket`), ...labels, "le");
    return `histogram_quantile(${q}, ${buckets})`;
  }

  /** The share of its maximum threads that each pool keeps busy. */
  threadUse() {
    return `${this.rate("busy_seconds_total")} / ${this.gauge("max_threads")}`;
  }

  /** The share of each queue in use. A pool with direct hand-off shows 0. */
  queueFill() {
    return `${this.gauge("queued_tasks")} / clamp_min(${this.gauge("queue_capacity")}, 1)`;
  }
}

/**
 * @param {string} expression
 * @param {string[]} labels Those to keep apart.
 */
export function sum(expression, ...labels) {
  const by = labels.length > 0 ? ` by (${labels.join(", ")}) ` : "";
  return `sum${by}(${expression})`;
}
