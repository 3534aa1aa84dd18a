import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import type { ConnectionOptions as TlsOptions } from 'node:tls';
import { SonorantError } from '../../core/errors.js';
import { onFile } from '../files/file-errors.js';

export interface ServerAddress {
  /** The URL without its user or password. */
  readonly shown: string;
  readonly options: {
    readonly host: string;
    readonly port: number;
    readonly db: number;
    readonly username?: string;
    readonly password?: string;
    readonly tls?: TlsOptions;
  };
}

type Environment = Readonly<Record<string, string | undefined>>;

// A mistyped URL may hold the password anywhere, so no part of it is shown.
function refuseUrl(): never {
  throw new SonorantError('bad-option', {
    problem: 'The queue URL is not of the form redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE].',
    remedy: 'Use rediss:// for TLS. Percent-encode the password, or put it in SONORANT_QUEUE_PASSWORD.',
  });
}

function decodePart(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return refuseUrl();
  }
}

function tlsOptions(host: string, environment: Environment): TlsOptions {
  const read = (path: string | undefined): Buffer | undefined =>
    path ? onFile(path, () => readFileSync(path)) : undefined;
  return {
    servername: isIP(host) ? undefined : host,
    ca: read(environment.SONORANT_QUEUE_CA),
    cert: read(environment.SONORANT_QUEUE_CERT),
    key: read(environment.SONORANT_QUEUE_KEY),
  };
}

/** Reads a queue URL. The environment supplies what the URL leaves out. */
export function parseServerAddress(text: string, environment: Environment = process.env): ServerAddress {
  const url = URL.canParse(text) ? new URL(text) : refuseUrl();
  const isRedis = ['redis:', 'rediss:'].includes(url.protocol) && url.hostname !== '';
  if (!isRedis || !/^\/?\d*$/.test(url.pathname) || url.search || url.hash) refuseUrl();
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const port = Number(url.port || 6379);
  const db = Number(url.pathname.slice(1));
  const isSecure = url.protocol === 'rediss:' || !['', '0'].includes(environment.SONORANT_QUEUE_TLS ?? '');
  return {
    shown: `${isSecure ? 'rediss' : 'redis'}://${url.hostname}:${port}${db ? `/${db}` : ''}`,
    options: {
      host,
      port,
      db,
      username: decodePart(url.username) || undefined,
      password: decodePart(url.password) || environment.SONORANT_QUEUE_PASSWORD || undefined,
      tls: isSecure ? tlsOptions(host, environment) : undefined,
    },
  };
}
