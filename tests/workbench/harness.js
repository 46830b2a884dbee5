// Starts the workbench on a project in a temporary folder, and talks to it as a tab or through Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import WebSocket from "ws";

export const command = path.resolve(process.argv[2]);
const root = path.resolve(fileURLToPath(new URL(".", import.meta.url)), "../..");

/** The project is a folder inside `around`, so that tests have somewhere of their own outside it. */
export function makeProject(files) {
  const around = fs.mkdtempSync(path.join(os.tmpdir(), "onhit-workbench-"));
  process.on("exit", () => fs.rmSync(around, { recursive: true, force: true }));
  const folder = path.join(around, "project");
  const project = {
    around,
    folder,
    path: (name) => path.join(folder, name),
    read: (name) => fs.readFileSync(project.path(name), "utf8"),
    write(name, content) {
      fs.mkdirSync(path.dirname(project.path(name)), { recursive: true });
      fs.writeFileSync(project.path(name), content);
    },
    edit(name, from, to) {
      const text = project.read(name);
      assert.notEqual(text.replace(from, to), text, `${name} does not hold ${from}`);
      project.write(name, text.replace(from, to));
    },
  };
  for (const [name, content] of Object.entries({ "onhit.lua": "", ...files })) project.write(name, content);
  return project;
}

export function copySampleGame(files = {}) {
  const project = makeProject(files);
  for (const name of ["onhit.lua", "scripts", "abilities", "items", "data"])
    if (fs.existsSync(path.join(root, name))) fs.cpSync(path.join(root, name), project.path(name), { recursive: true });
  return project;
}

const children = [];

/** For those that a failed test left running. */
export function killCommands() {
  for (const child of children.splice(0)) child.kill("SIGKILL");
}
process.on("exit", killCommands);

/** Stopping it checks that it ends well, which under the sanitizers means with no leak. */
export async function startCommand(project, ...words) {
  const child = spawn(command, words, { cwd: project.folder });
  let errors = "";
  let output = "";
  child.stdout.on("data", (data) => (output += data));
  child.stderr.on("data", (data) => (errors += data));
  const ended = once(child, "close");
  children.push(child);
  const [line] = await Promise.race([
    once(readline.createInterface(child.stdout), "line"),
    ended.then(() => Promise.reject(new Error(errors))),
  ]);
  const stop = async () => {
    child.kill("SIGINT");
    assert.deepEqual(await ended, [0, null], errors);
  };
  return { line, output: () => output, pid: child.pid, stop };
}

export async function startWorkbench(project, ...options) {
  const { line: address, pid, stop } = await startCommand(project, "play", "--no-open", ...options);
  const { port, search } = new URL(address);
  return { address, port: Number(port), search, pid, stop };
}

export async function openTab({ port, search }, options) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/socket${search}`, options);
  const waiting = [];
  socket.on("message", (data) => waiting.shift()?.resolve(JSON.parse(data)));
  socket.on("close", () => waiting.splice(0).forEach(({ reject }) => reject(new Error("the socket closed"))));
  await once(socket, "open");
  const send = (data) =>
    new Promise((resolve, reject) => {
      waiting.push({ resolve, reject });
      socket.send(data, (error) => error && reject(error));
    });
  const attempt = (verb, details) => send(JSON.stringify({ do: verb, ...details }));
  const ask = async (verb, details) => {
    const answer = await attempt(verb, details);
    assert.equal(answer?.error, undefined);
    return answer;
  };
  return { socket, send, attempt, ask };
}

/** Asks until the answer is truthy, and returns it. */
export async function eventually(question) {
  for (let tries = 0; tries < 3000; tries++) {
    const answer = await question();
    if (answer) return answer;
    await sleep(20);
  }
  throw new Error(`this never came true: ${question}`);
}

export function launchBrowser() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((candidate) => fs.existsSync(candidate));
  assert.ok(executablePath, "there is no chromium on the PATH; install it, or set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** `page.faults` collects what the page throws or logs as an error, and anything that it asks of another server. */
export async function openPage(browser, { address }, viewport = { width: 1280, height: 720 }) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(60_000);
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && page.faults.push(message.text()));
  const home = new URL("/", address).href;
  page.on("request", (request) => request.url().startsWith(home) || page.faults.push(request.url()));
  await page.goto(address);
  await page.locator("#clock:not(:empty)").waitFor();
  return page;
}

/** Puts the mouse on a place in the arena, in metres, and returns its pixel. */
export async function pointAt(page, x, y) {
  const at = await page.evaluate(async (place) => (await import("/camera.js")).toScreen(...place), [x, y]);
  const box = await page.locator("#arena").boundingBox();
  const pixel = [box.x + at[0], box.y + at[1]];
  await page.mouse.move(...pixel);
  return pixel;
}
