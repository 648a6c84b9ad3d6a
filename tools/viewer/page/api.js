// Requests to `percept view`. Paths are relative, so each carries the key in the page's address.

const SNAPSHOT_VERSION = 1;
const STILL_SEEKING = 202;
const NUMBERS_PER_TRIANGLE = 9;

/** @param {string} path @param {Record<string, string>} parameters */
async function get(path, parameters = {}) {
  const response = await fetch(`${path}?${new URLSearchParams(parameters)}`).catch(() => {
    throw new Error('percept view has stopped');
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

/** @param {object} request @param {number} frame */
const ask = (request, frame) => get('ask', { request: JSON.stringify(request), frame: `${frame}` });

/**
 * Null while a recording is on its way to the frame.
 * @param {object} request @param {number} frame
 */
async function askJson(request, frame) {
  const response = await ask(request, frame);
  const reply = await response.json();
  return response.status === STILL_SEEKING ? null : reply;
}

/** @returns {Promise<Info>} */
export const fetchInfo = async () => (await get('info')).json();

/**
 * @param {number} frame
 * @param {Pair} pair is in the snapshot however large the crowd
 * @param {string[]} fans
 * @returns {Promise<Snapshot|null>}
 */
export async function fetchSnapshot(frame, { observer, target }, fans) {
  const request = { ask: 'snapshot', focus: observer ?? '0', target: target ?? '0', fans };
  const snapshot = await askJson(request, frame);
  if (snapshot && snapshot.version !== SNAPSHOT_VERSION) {
    throw new Error('this daemon needs the percept of its own release');
  }
  return snapshot;
}

/** @param {number} frame @param {Pair} pair @returns {Promise<Facts|null>} */
export const fetchExplanation = (frame, pair) => askJson({ ask: 'explain', ...pair }, frame);

/**
 * The next page of triangles, which is empty past the last.
 * @param {object} question
 */
async function fetchPage(question) {
  const request = JSON.stringify(question);
  const numbers = new Float32Array(await (await get('ask', { request })).arrayBuffer());
  return { numbers, count: numbers.length / NUMBERS_PER_TRIANGLE };
}

/** @param {string} hash @param {number} from */
export const fetchTriangles = (hash, from) => fetchPage({ ask: 'mesh', hash, from });
/** @param {number} from */
export const fetchSurface = (from) => fetchPage({ ask: 'surface', from });

/** @returns {Promise<Standing>} */
export const fetchStanding = async () => (await get('standing')).json();

/** @param {string} text @returns {Promise<Found[]>} */
export const fetchSearch = async (text) => (await get('search', { text })).json();

/**
 * @param {number} from
 * @returns {Promise<{detections: Detection[], omitted: number, done: boolean}>}
 */
export const fetchDetections = async (from) =>
  (await get('detections', { from: `${from}` })).json();

/** @returns {Promise<{places: {at: Vec, longest_s: number|null}[]}>} */
export const fetchCoverage = async () => (await get('coverage')).json();

/**
 * @param {string} observer
 * @param {number} from
 * @returns {Promise<{samples: Sample[], next: number}>}
 */
export const fetchHistory = async (observer, from) =>
  (await get('history', { observer, from: `${from}` })).json();
