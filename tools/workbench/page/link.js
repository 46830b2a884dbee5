// The connection. Each request gets one answer, in order.

/** @type {WebSocket} */
let socket;
/** @type {{ resolve: (answer: any) => void, reject: (error: Error) => void }[]} */
const waiting = [];

/** What the server refused, or could not be asked. */
export class Refusal extends Error {}

export function isConnected() {
  return socket.readyState === WebSocket.OPEN;
}

/**
 * Keeps trying, so that the page finds a server that is started again with the same port and secret.
 * @param {(connected: boolean) => void} onChange
 */
export function connect(onChange) {
  socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
  socket.onopen = () => onChange(true);
  socket.onmessage = ({ data }) => {
    const answer = JSON.parse(data);
    const request = waiting.shift();
    if (answer?.error) request?.reject(new Refusal(answer.error));
    else request?.resolve(answer);
  };
  socket.onclose = () => {
    for (const request of waiting.splice(0)) request.reject(new Refusal("the workbench has stopped"));
    onChange(false);
    setTimeout(connect, 1000, onChange);
  };
}

/**
 * @param {string} verb
 * @param {object} [details]
 * @returns {Promise<any>}
 */
export function ask(verb, details = {}) {
  return new Promise((resolve, reject) => {
    if (!isConnected()) throw new Refusal("the workbench has stopped");
    waiting.push({ resolve, reject });
    socket.send(JSON.stringify({ do: verb, ...details }));
  });
}

/**
 * Wraps a job so that it never overlaps itself or runs more often than this. A call that comes too soon is made later.
 * @param {number} milliseconds
 * @param {() => Promise<void>} job
 */
export function paced(milliseconds, job) {
  let busy = false;
  let again = false;
  return async () => {
    again = true;
    if (busy) return;
    busy = true;
    try {
      while (again && isConnected()) {
        again = false;
        await job();
        if (milliseconds) await new Promise((resolve) => setTimeout(resolve, milliseconds));
      }
    } finally {
      busy = false;
    }
  };
}
