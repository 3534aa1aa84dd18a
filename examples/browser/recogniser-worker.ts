// The recogniser decodes, encodes and scores here, off the page's thread.
import * as runtime from 'onnxruntime-web/wasm'; // It fetches its WebAssembly only for a neural model.
import { serveRecogniser } from 'sonorant/speakers';

serveRecogniser({ runtime });
