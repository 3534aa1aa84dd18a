// The `sonorant/worker` entry: the script of a page's workers, for classical models.
import { serveRecogniser } from './serve-recogniser.js';

serveRecogniser();
