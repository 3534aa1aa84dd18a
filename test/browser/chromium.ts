import { chromium, type Browser } from 'playwright-core';
import { findProgram } from '../support/needs.js';

export function launchChromium(...args: string[]) {
  const quiet = ['--disable-quic', '--disable-background-networking', '--disable-component-update'];
  return chromium.launch({ executablePath: findProgram('chromium'), args: [...quiet, ...args] });
}

/** A new page, with all that it asks for and all that it complains of. */
export async function watchedPage(browser: Browser, width = 1200) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const requests: string[] = [];
  const complaints: string[] = [];
  page.setDefaultTimeout(60_000);
  page.on('request', (request) => requests.push(`${request.method()} ${request.url()}`));
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  return { page, requests, complaints };
}
