// A server and two workbenches as separate processes, over UDP on loopback. Usage: node online_test.js ONHIT
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import dgram from "node:dgram";
import { once } from "node:events";
import { afterEach, test } from "node:test";
import {
  command,
  copySampleGame,
  eventually,
  killCommands,
  launchBrowser,
  makeProject,
  openPage,
  openTab,
  startCommand,
  startWorkbench,
} from "./harness.js";

const [NUMBER, KIND, , , X, Y, , , , HEALTH] = Array(10).keys();

afterEach(killCommands);

async function join(address, ...options) {
  // It runs where there is no project, so all its rules come from the server.
  const bench = await startWorkbench({ folder: makeProject({}).around }, "--join", address, ...options);
  const tab = await openTab(bench);
  return { ...bench, ...tab, frame: () => tab.ask("frame", {}) };
}

const unitOf = (frame, number) => frame.units.find((unit) => unit[NUMBER] === number);

/** Waits for the round that begins once both are there. */
async function bothSeated(players, server) {
  await eventually(() => server.output().includes("in seat 2"));
  return eventually(async () => {
    const frames = await Promise.all(players.map((player) => player.frame()));
    const numbers = frames.map((frame) => frame.player?.unit);
    return numbers.every((number) => number > 3) && numbers;
  });
}

test("two people fight the Duel over a bad line, through an edit, and see the same", async () => {
  const project = copySampleGame();
  project.edit("scripts/encounters/duel.lua", "duration = 90", "duration = forever");
  const server = await startCommand(project, "serve", "Duel");
  assert.match(server.line, /^127\.0\.0\.1:\d+$/);
  const players = [await join(server.line, "--lag", "200", "--jitter", "30", "--loss", "10%"), await join(server.line)];
  const numbers = await bothSeated(players, server);
  const kinds = (await players[0].frame()).units.map((unit) => unit[KIND]);
  assert.deepEqual(kinds.sort(), ["Fighter", "Knight"]);

  // Junk on the server's port troubles nobody.
  const junk = dgram.createSocket("udp4").unref();
  for (const size of [0, 1, 60, 9000])
    junk.send(Buffer.alloc(size, 0xff), Number(server.line.split(":")[1]), "127.0.0.1");

  const [attacker, victim] = players;
  await eventually(async () => {
    const frame = await attacker.frame();
    const [me, other] = numbers.map((number) => unitOf(frame, number));
    const toward = [other[X] - me[X], other[Y] - me[Y]];
    const near = Math.hypot(...toward) < 150;
    await attacker.attempt("walk", { unit: numbers[0], at: near ? [0, 0] : toward });
    if (near)
      await attacker.attempt("press", { unit: numbers[0], name: "Primary", at: [other[X] / 100, other[Y] / 100] });
    return other[HEALTH] < 1000;
  });
  await attacker.ask("let_go");
  await eventually(async () => {
    const frames = await Promise.all(players.map((player) => player.frame()));
    const [a, b] = frames.map(({ units }) =>
      JSON.stringify(units.map((unit) => [unit[NUMBER], ...unit.slice(X, HEALTH + 2)])),
    );
    return a === b;
  });
  const told = await victim.ask("search", { types: ["hit"] });
  assert.ok(told.some((event) => event.type === "hit" && event.unit === numbers[1]));

  const other = await victim.ask("inspect", { unit: numbers[0] });
  assert.deepEqual([other.instances, other.abilities, other.attributes], [[], [], []]);
  assert.ok(other.pools.some(({ name }) => name === "Health") && !other.pools.some(({ name }) => name === "Stamina"));
  assert.match((await victim.attempt("walk", { unit: numbers[0], at: [1, 0] })).error, /not your unit/);
  assert.match((await victim.attempt("give", { unit: numbers[1], name: "Duelist" })).error, /for the server alone/);
  assert.match((await victim.attempt("seek", { time: 0 })).error, /for the server alone/);

  project.edit("scripts/settings.lua", "base_stamina = 100", "base_stamina = 1000");
  for (const player of players)
    await eventually(async () => (await player.frame()).player.pools.some(({ max }) => max >= 1000 && max < 1100));
  await eventually(() => /tick \d+: new rules/.test(server.output()));

  // Someone who starts their workbench again gets the seat that was left.
  await victim.stop();
  await eventually(() => server.output().includes("player 2 left"));
  const returned = await join(server.line);
  await eventually(async () => (await returned.frame()).player?.unit === numbers[1]);

  await server.stop();
  await eventually(async () => !(await returned.frame()).online.connected);
  await Promise.all([returned.stop(), attacker.stop()]);
  junk.close();
});

test("the page plays online, and offers nothing that only a server can do", async (t) => {
  const server = await startCommand(copySampleGame(), "serve", "Duel", "--players", "1", "--lag", "100");
  const player = await join(server.line);
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await openPage(browser, player);
  await page.locator("#rules", { hasText: "Online" }).waitFor();
  await page.locator("#slots .slot").first().waitFor();
  for (const id of ["restart", "save", "pause"]) assert.ok(await page.locator(`#${id}`).isHidden());
  await server.stop();
  await page.locator("#banner", { hasText: "Disconnected" }).waitFor();
  assert.deepEqual(page.faults, []);
  await player.stop();
});

test("wrong usage and a port that is taken are refused with the cause", async (t) => {
  const { folder } = copySampleGame();
  const taken = dgram.createSocket("udp4").bind(0, "127.0.0.1");
  t.after(() => taken.close());
  await once(taken, "listening");
  for (const [status, cause, ...words] of [
    [2, /one encounter/, "serve"],
    [2, /did you mean 'Duel'/, "serve", "Dual"],
    [2, /--loss takes a number from 0 to 90/, "serve", "Duel", "--loss", "100"],
    [2, /--join takes HOST:PORT/, "play", "--join", "127.0.0.1"],
    [2, /need --join/, "play", "--lag", "100"],
    [2, /the server chooses/, "play", "Duel", "--join", `127.0.0.1:${taken.address().port}`],
    [1, /cannot listen on 127.0.0.1:\d+: Address already in use/, "serve", "Duel", "--port", `${taken.address().port}`],
  ]) {
    const result = spawnSync(command, words, { cwd: folder, encoding: "utf8" });
    assert.match(result.stderr, cause);
    assert.equal(result.status, status);
  }
});
