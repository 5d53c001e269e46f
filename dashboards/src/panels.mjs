// The kinds of panel, each with the look that it has everywhere.

import * as bargauge from "@grafana/grafana-foundation-sdk/bargauge";
import * as common from "@grafana/grafana-foundation-sdk/common";
import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";
import * as heatmap from "@grafana/grafana-foundation-sdk/heatmap";
import * as prometheus from "@grafana/grafana-foundation-sdk/prometheus";
import * as stat from "@grafana/grafana-foundation-sdk/stat";
import * as timeseries from "@grafana/grafana-foundation-sdk/timeseries";

/**
 * @typedef {object} Content
 * @property {string} title
 * @property {string} description What it shows, and what that means for an operator.
 * @property {"short" | "s" | "ops" | "percentunit"} unit Grafana does not report a wrong one.
 * @property {Record<string, string>} queries PromQL by legend.
 * @property {number} [width] Of 24 columns.
 */

export const datasource = { type: "prometheus", uid: "${datasource}" };

/**
 * @template {bargauge.PanelBuilder | heatmap.PanelBuilder | stat.PanelBuilder | timeseries.PanelBuilder} Panel
 * @param {Panel} panel
 * @param {Content} content
 * @param {(query: prometheus.DataqueryBuilder) => prometheus.DataqueryBuilder} shape
 */
function filled(panel, { title, description, unit, queries, width = 12 }, shape) {
  const targets = Object.entries(queries).map(([legend, expression], index) =>
    shape(new prometheus.DataqueryBuilder())
      .datasource(datasource)
      .refId(String.fromCharCode("A".charCodeAt(0) + index))
      .expr(expression)
      .legendFormat(legend),
  );
  panel.title(title).description(description).datasource(datasource).targets(targets);
  panel.unit(unit).span(width).height(8);
  return panel;
}

const latestValue = () => new common.ReduceDataOptionsBuilder().calcs(["lastNotNull"]);

/**
 * @param {string} color
 * @param {number} [redFrom]
 */
const colors = (color, redFrom) =>
  new dashboard.ThresholdsConfigBuilder()
    .mode(dashboard.ThresholdsMode.Absolute)
    .steps([
      { value: null, color },
      ...(redFrom === undefined ? [] : [{ value: redFrom, color: "red" }]),
    ]);

/**
 * One number, as it is now.
 * @param {Content & {redFrom?: number}} content
 */
export function number(content) {
  return filled(new stat.PanelBuilder(), { width: 4, ...content }, (query) => query.instant())
    .height(4)
    .reduceOptions(latestValue())
    .thresholds(colors("green", content.redFrom));
}

/**
 * Lines over time. Those whose legends are in `limits` are dashed.
 * @param {Content & {limits?: string[]}} content
 */
export function graph(content) {
  const panel = filled(new timeseries.PanelBuilder(), content, (query) => query.range())
    .min(0)
    .fillOpacity(10)
    .legend(
      new common.VizLegendOptionsBuilder()
        .showLegend(true)
        .displayMode(common.LegendDisplayMode.List)
        .placement(common.LegendPlacement.Bottom),
    )
    .tooltip(
      new common.VizTooltipOptionsBuilder()
        .mode(common.TooltipDisplayMode.Multi)
        .sort(common.SortOrder.Descending),
    );
  for (const legend of content.limits ?? []) {
    panel.overrideByName(legend, [
      { id: "custom.lineStyle", value: { fill: "dash", dash: [10, 10] } },
      { id: "custom.fillOpacity", value: 0 },
    ]);
  }
  return panel;
}

/**
 * A histogram of durations over time. Its query gives a rate for each `le`.
 * @param {Content} content
 */
export function heatMap(content) {
  return filled(new heatmap.PanelBuilder(), content, (query) =>
    query.range().format(prometheus.PromQueryFormat.Heatmap),
  )
    .calculate(false)
    .maxDataPoints(120)
    .yAxis(new heatmap.YAxisConfigBuilder().unit("s"))
    .cellValues(new heatmap.CellValuesBuilder().unit(content.unit));
}

/**
 * One bar for each series, as it is now.
 * @param {Content} content
 */
export function ranking(content) {
  return filled(new bargauge.PanelBuilder(), content, (query) => query.instant())
    .min(0)
    .orientation(common.VizOrientation.Horizontal)
    .reduceOptions(latestValue())
    .thresholds(colors("blue"));
}
