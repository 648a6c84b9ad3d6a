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
 * @param {string|null} focus
 * @param {string[]} fans
 * @returns {Promise<Snapshot|null>}
 */
export async function fetchSnapshot(frame, focus, fans) {
  const snapshot = await askJson({ ask: 'snapshot', focus: focus ?? '0', fans }, frame);
  if (snapshot && snapshot.version !== SNAPSHOT_VERSION) {
    throw new Error('this daemon needs the percept of its own release');
  }
  return snapshot;
}

/** @param {number} frame @param {Pair} pair @returns {Promise<Facts|null>} */
export const fetchExplanation = (frame, pair) => askJson({ ask: 'explain', ...pair }, frame);

/**
 * The next page of a mesh, which is empty past its last triangle.
 * @param {string} hash @param {number} from
 */
export async function fetchTriangles(hash, from) {
  const request = JSON.stringify({ ask: 'mesh', hash, from });
  const numbers = new Float32Array(await (await get('ask', { request })).arrayBuffer());
  return { numbers, count: numbers.length / NUMBERS_PER_TRIANGLE };
}

/**
 * @param {string} observer
 * @param {number} from
 * @returns {Promise<{samples: Sample[], next: number}>}
 */
export const fetchHistory = async (observer, from) =>
  (await get('history', { observer, from: `${from}` })).json();
