// Written by `npm run arguments` from the types of the exported functions. Do not edit.

export * from '../entries/evaluation.js';
