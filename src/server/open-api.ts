// The OpenAPI 3.1 description of the routes.
import { z } from 'zod';
import { VERSION } from '../core/version.js';
import { FAILURE } from './answers.js';
import type { Route } from './route.js';

/** As `input`, an object may gain fields in a later version. As `output`, a parameter has its parsed type. */
function schemaOf(type: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const schema = z.toJSONSchema(type, {
    io,
    override({ jsonSchema }) {
      delete jsonSchema.readOnly;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  delete schema.$schema;
  return schema;
}

const json = (description: string, type: z.ZodType): object => ({
  description,
  content: { 'application/json': { schema: schemaOf(type, 'input') } },
});

function parametersOf({ query }: Route): object[] {
  const { properties = {}, required = [] } = schemaOf(query, 'output');
  return Object.entries(properties).map(([name, property]) => {
    const { description, ...schema } = property as z.core.JSONSchema.BaseSchema;
    return { name, in: 'query', required: required.includes(name), description, schema };
  });
}

function bodyOf([minItems, maxItems]: readonly [number, number]): object {
  const file = { type: 'string', format: 'binary' };
  const audio = { type: 'array', items: file, minItems, maxItems };
  return {
    description:
      'Audio is recognised by its content, so any other Content-Type does too, as do any names in a form.',
    required: true,
    content: {
      ...(minItems === 1 && { 'application/octet-stream': { schema: file } }),
      'multipart/form-data': { schema: { type: 'object', properties: { audio }, required: ['audio'] } },
    },
  };
}

function operationOf(route: Route): object {
  const success =
    'connect' in route
      ? { 101: json('The WebSocket is open. This is the shape of its messages.', route.answer) }
      : { 200: json('Done.', route.answer) };
  return {
    operationId: route.name,
    summary: route.summary,
    parameters: parametersOf(route),
    ...('recordings' in route && route.recordings && { requestBody: bodyOf(route.recordings) }),
    ...('isOpen' in route && { security: [] }),
    responses: { ...success, default: { $ref: '#/components/responses/Failure' } },
  };
}

export function describeRoutes(routes: readonly Route[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) (paths[route.path] ??= {})[route.method.toLowerCase()] = operationOf(route);
  const token = { type: 'http', scheme: 'bearer', description: 'Needed if the server was started with one.' };
  return {
    openapi: '3.1.0',
    info: { title: 'Sonorant', version: VERSION, description: 'Speaker recognition over HTTP.' },
    security: [{ token: [] }, {}],
    paths,
    components: {
      securitySchemes: { token },
      responses: { Failure: json('Refused or failed. After 503, wait for Retry-After seconds.', FAILURE) },
    },
  };
}
