// Who may use the server: programs on this machine, or whoever has the token, and never a web page.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { SonorantError } from '../core/errors.js';
import { refusal } from './refusals.js';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8, 'ipv4');
LOOPBACK.addAddress('::1', 'ipv6');

/** Any other name might resolve to any address. */
export function isLoopback(host: string): boolean {
  const family = isIP(host);
  return family === 0
    ? host.toLowerCase() === 'localhost'
    : LOOPBACK.check(host, family === 4 ? 'ipv4' : 'ipv6');
}

export function checkBinding(host: string, token: string | undefined): void {
  if (token !== undefined && !/^[\x21-\x7e]+$/.test(token))
    throw new SonorantError('bad-option', {
      problem: 'The token is empty, or has characters that a header cannot carry.',
      remedy: 'Use ASCII with no spaces, such as the output of "openssl rand -hex 32".',
    });
  if (token === undefined && !isLoopback(host))
    throw new SonorantError('bad-option', {
      problem: `Other machines could reach "${host}", so the server needs a token.`,
      remedy: 'Set SONORANT_TOKEN to a long random text, or leave out `host`.',
    });
}

/** A page's request names its origin, or comes under the page's own host name if that was made to resolve here. */
export function checkNotFromPage(headers: IncomingHttpHeaders, isOnLoopback: boolean): void {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  if (isOnLoopback && !isLoopback(host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1')))
    throw refusal(
      'bad-option',
      'foreign-host',
      'The Host header names another machine.',
      'Use 127.0.0.1 or localhost.',
    );
  if ((origin !== undefined && origin !== `http://${host}`) || (site !== 'none' && site !== 'same-origin'))
    throw refusal(
      'bad-option',
      'foreign-origin',
      'A web page may not use this server.',
      'Call it from your own back end.',
    );
}

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

export function checkToken({ authorization = '' }: IncomingHttpHeaders, token: string | undefined): void {
  if (token === undefined) return;
  const [, given = ''] = /^Bearer +(.*)$/i.exec(authorization) ?? [];
  if (timingSafeEqual(digestOf(given), digestOf(token))) return;
  throw refusal(
    'bad-option',
    'no-token',
    'The token is missing or wrong.',
    'Send "Authorization: Bearer TOKEN".',
  );
}
