// Reads {document, exchanges} on standard input. Validates the OpenAPI document, holds each real
// exchange against it, and prints every disagreement.
import { json } from "node:stream/consumers";

import { Validator } from "@seriousme/openapi-schema-validator";
import addFormats from "ajv-formats";
import Ajv from "ajv/dist/2020.js";

/**
 * @typedef {object} Exchange
 * @property {string} method In lower case.
 * @property {string} path As in the document.
 * @property {unknown} [request] The body that was sent, if any.
 * @property {number} status
 * @property {string} type The reply's media type.
 * @property {unknown} reply
 */

const ajv = new Ajv({ allowUnionTypes: true });
addFormats(ajv);

/**
 * The document leaves replies open so that they can grow. Here an undocumented key is a fault.
 * @param {object} schema
 * @returns {object}
 */
function closed(schema) {
  return JSON.parse(JSON.stringify(schema), (_, node) =>
    node?.properties ? { additionalProperties: false, ...node } : node,
  );
}

/**
 * @param {{schema: object} | undefined} content
 * @param {unknown} value
 * @returns {string | undefined} Why the value does not fit, if it does not.
 */
function misfit(content, value) {
  if (!content) return "is not described";
  return ajv.validate(closed(content.schema), value) ? undefined : JSON.stringify(ajv.errors);
}

/**
 * @param {any} operation
 * @param {Exchange} exchange
 * @returns {string | undefined}
 */
function disagreement(operation, { request, status, type, reply }) {
  const response = operation?.responses[status] ?? operation?.responses.default;
  const inReply = misfit(response?.content[type], reply);
  if (inReply) return `the reply ${inReply}`;
  if (request === undefined) return undefined;
  const inRequest = misfit(operation.requestBody?.content["application/json"], request);
  if (status === 200 && inRequest) return `the accepted request ${inRequest}`;
  if (status === 422 && !inRequest) return "the refused request fits";
  return undefined;
}

const { document, exchanges } = /** @type {{document: any, exchanges: Exchange[]}} */ (
  await json(process.stdin)
);
const validator = new Validator();
const { valid, errors } = await validator.validate(document);
if (!valid) throw new Error(`not valid OpenAPI: ${JSON.stringify(errors)}`);

const { paths } = /** @type {any} */ (validator.resolveRefs());
for (const exchange of exchanges) {
  const fault = disagreement(paths[exchange.path]?.[exchange.method], exchange);
  if (fault) console.log(`${exchange.method} ${exchange.path} ${exchange.status}: ${fault}`);
}
for (const [path, operations] of Object.entries(paths)) {
  for (const method of Object.keys(operations)) {
    if (!exchanges.some((e) => e.path === path && e.method === method && e.status === 200)) {
      console.log(`${method} ${path}: no successful exchange was shown`);
    }
  }
}
