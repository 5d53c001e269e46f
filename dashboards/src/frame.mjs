// What surrounds the panels of both dashboards: variables, annotations, links and rows.

import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";

import { datasource } from "./panels.mjs";

/** @typedef {{id(id: number): {build(): dashboard.Panel}}} PanelBuilder */

/**
 * A variable that offers the values of one label.
 * @param {string} label
 * @param {string} matchers
 */
function choiceOf(label, matchers) {
  return new dashboard.QueryVariableBuilder(label)
    .datasource(datasource)
    .query(`label_values(dynpool_threads{${matchers}}, ${label})`)
    .refresh(dashboard.VariableRefresh.OnTimeRangeChanged)
    .sort(dashboard.VariableSort.AlphabeticalAsc);
}

/** @param {dashboard.QueryVariableBuilder} variable */
function anyNumber(variable) {
  return variable
    .multi(true)
    .includeAll(true)
    .allValue(".*")
    .current({ text: "All", value: "$__all" });
}

/**
 * @param {object} page
 * @param {string} page.uid
 * @param {string} page.title
 * @param {string} page.description
 * @param {boolean} page.onePool Whether the pool variable takes a single value.
 * @param {import("./promql.mjs").Pools} page.pools
 * @param {Record<string, PanelBuilder[]>} page.rows Panels by the title of their row.
 */
export function framed({ uid, title, description, onePool, pools, rows }) {
  const pool = choiceOf("pool", 'job=~"$job", instance=~"$instance"');
  const builder = new dashboard.DashboardBuilder(title)
    .uid(uid)
    .description(description)
    .tags(["dynpool"])
    .time({ from: "now-30m", to: "now" })
    .refresh("10s")
    .tooltip(dashboard.DashboardCursorSync.Crosshair)
    .variables([
      new dashboard.DatasourceVariableBuilder("datasource").label("data source").type("prometheus"),
      anyNumber(choiceOf("job", "")),
      anyNumber(choiceOf("instance", 'job=~"$job"')),
      onePool ? pool : anyNumber(pool),
    ])
    .annotation(
      new dashboard.AnnotationQueryBuilder()
        .name("Setting changes")
        .datasource(datasource)
        .enable(onePool)
        .iconColor("blue")
        .expr(`changes(${pools.gauge("settings_version")}[$__rate_interval]) > 0`)
        .step("15s")
        .titleFormat("Settings changed")
        .textFormat("{{pool}} on {{instance}}"),
    )
    .link(
      new dashboard.DashboardLinkBuilder("dynpool")
        .type(dashboard.DashboardLinkType.Dashboards)
        .tags(["dynpool"])
        .keepTime(true),
    );

  let id = 0;
  for (const [heading, panels] of Object.entries(rows)) {
    builder.withRow(new dashboard.RowBuilder(heading).id(++id));
    for (const panel of panels) builder.withPanel(panel.id(++id));
  }
  return builder.build();
}
