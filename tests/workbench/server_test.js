// The server, spoken to as a tab would. Usage: node server_test.js ONHIT
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { after, before, beforeEach, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { command, eventually, makeProject, openTab, startWorkbench } from "./harness.js";
import { files, MAGE, POST, rules } from "./small_game.js";

const project = makeProject(files);
let bench;
let tab;

const run = (...words) => spawnSync(command, words, { cwd: project.folder, encoding: "utf8" });
const step = (steps) => tab.ask("step", { steps });
const zap = () => tab.ask("press", { unit: MAGE, name: "Main", at: [4, 0] });
const hash = () => tab.ask("hash");
const health = async () => (await tab.ask("inspect", { unit: POST })).pools[0].value;
const mageX = async () => (await tab.ask("frame")).units.find(([number]) => number === MAGE)[4] / 100;

/** Waits for the reload that a write causes, so that no later one is mistaken for another's. */
async function reloadedBy(write) {
  const { news_count } = await tab.ask("frame");
  await write();
  return eventually(async () => (await tab.ask("frame", { news_count })).news);
}

const save = (text) => reloadedBy(() => project.write("scripts/game.lua", text));

async function zapEachSecond(times) {
  for (let i = 0; i < times; i++) {
    await step(60);
    await zap();
  }
}

async function get(path, headers = {}, method = "GET", search = bench.search) {
  const [response] = await once(
    http.request({ host: "127.0.0.1", port: bench.port, path: path + search, headers, method }).end(),
    "response",
  );
  return { status: response.statusCode, headers: response.headers, body: (await response.toArray()).join("") };
}

before(async () => {
  bench = await startWorkbench(project);
  tab = await openTab(bench);
});
after(() => bench.stop());
beforeEach(async () => {
  if (project.read("scripts/game.lua") !== rules) await save(rules);
  await tab.ask("restart", { name: "Practice" });
});

describe("the command", () => {
  test("refuses a port in use, a bad port and an unknown encounter, each with its cause", () => {
    for (const [words, status, cause] of [
      [["--port", String(bench.port)], 1, /is in use/],
      [["--port", "70000"], 2, /--port takes/],
      [["Practise"], 2, /Practice/],
    ]) {
      const result = run("play", "--no-open", ...words);
      assert.deepEqual([result.status, result.stdout], [status, ""]);
      assert.match(result.stderr, cause);
    }
  });

  test("hands its address to the desktop's opener in a private file, which it removes", () => {
    const opener = 'printf %s "$1" > opened; cp "$1" page; stat -c %a "${1%/*}" > mode; kill "$PPID"';
    const desktop = makeProject({ "bin/xdg-open": `#!/bin/sh\n${opener}\n` });
    fs.chmodSync(desktop.path("bin/xdg-open"), 0o755);
    const env = { ...process.env, PATH: `${desktop.path("bin")}:${process.env.PATH}` };
    const result = spawnSync(command, ["play"], { cwd: desktop.folder, encoding: "utf8", env });
    assert.equal(result.status, 0, result.stderr);
    assert.match(result.stdout, /^http:\/\/127\.0\.0\.1:\d+\/\?secret=[0-9a-f]{32}\n$/);
    assert.ok(!result.stdout.includes(bench.search));
    assert.ok(desktop.read("page").includes(`url=${result.stdout.trim()}"`));
    assert.equal(desktop.read("mode"), "700\n");
    assert.ok(!fs.existsSync(desktop.read("opened")));
  });

  test("takes a secret from the environment, unless it is a weak one", async () => {
    process.env.ONHIT_SECRET = "short";
    assert.match(run("play", "--no-open").stderr, /ONHIT_SECRET takes 16 to 64/);
    process.env.ONHIT_SECRET = "TheSameOnEveryStart";
    const other = await startWorkbench(project).finally(() => delete process.env.ONHIT_SECRET);
    assert.equal(other.search, "?secret=TheSameOnEveryStart");
    await (await openTab(other)).ask("frame");
    await other.stop();
  });

  test("does not start on broken rules", () => {
    const result = run(
      "play",
      "--no-open",
      "--project",
      makeProject({ "items/a.lua": "\nitem 'A' { nope = 1 }" }).folder,
    );
    assert.equal(result.status, 1);
    assert.match(result.stderr, /a\.lua:2: error/);
  });
});

describe("who is answered", () => {
  test("it listens on loopback only", () => {
    const port = bench.port.toString(16).toUpperCase().padStart(4, "0");
    const tables = ["/proc/net/tcp", "/proc/net/tcp6"].filter((name) => fs.existsSync(name));
    const sockets = tables
      .flatMap((name) => fs.readFileSync(name, "utf8").split("\n"))
      .map((line) => line.trim().split(/\s+/));
    const listening = sockets.filter(([, local, , state]) => state === "0A" && local.endsWith(`:${port}`));
    assert.deepEqual(
      listening.map(([, local]) => local),
      [`0100007F:${port}`],
    );
  });

  test("its own names get the page, under a policy that allows nothing from elsewhere", async () => {
    for (const name of ["127.0.0.1", "localhost"]) {
      const page = await get("/", { Host: `${name}:${bench.port}`, Origin: `http://${name}:${bench.port}` });
      assert.match(page.body, /<canvas id="arena"/);
      assert.match(page.headers["content-security-policy"], /default-src 'self'/);
    }
  });

  test("a foreign Host or Origin gets neither the page nor the socket", async () => {
    for (const headers of [
      { Host: `other.invalid:${bench.port}` },
      { Host: `127.0.0.1.other.invalid:${bench.port}` },
      { Origin: "http://other.invalid" },
      { Origin: `http://127.0.0.1:${bench.port}0` },
      { Origin: "null" },
    ]) {
      assert.equal((await get("/", headers)).status, 403);
      await assert.rejects(openTab(bench, { headers }), /403/);
    }
  });

  test("an address without the secret gets neither the page nor the socket", async () => {
    for (const search of ["", "?secret=", bench.search.slice(0, -1), `${bench.search}0`, bench.search.repeat(9)]) {
      assert.match((await get("/", {}, "GET", search)).body, /the whole address/);
      await assert.rejects(openTab({ ...bench, search }), /403/);
    }
  });

  test("HTTP serves no file from disk", async () => {
    fs.writeFileSync(`${project.around}/outside.lua`, "outside");
    for (const path of ["/onhit.lua", "/scripts/game.lua", "/../outside.lua", "/%2e%2e/outside.lua", "/socket"])
      assert.equal((await get(path)).status, 404, path);
    assert.equal((await get("/", {}, "PUT")).status, 405);
  });

  test("source lines come only from the project's scripts", async () => {
    fs.writeFileSync(`${project.around}/outside.lua`, "outside");
    fs.mkdirSync(`${project.folder}-twin`);
    fs.writeFileSync(`${project.folder}-twin/outside.lua`, "outside");
    fs.symlinkSync(`${project.around}/outside.lua`, project.path("linked.txt"));
    project.write("notes.txt", "not a script");
    for (const file of [
      "../outside.lua",
      `${project.around}/outside.lua`,
      "../project-twin/outside.lua",
      "linked.txt",
      "notes.txt",
    ])
      assert.match((await tab.attempt("source", { file, line: 1 })).error, /not a script/, file);
    const source = await tab.ask("source", { file: "scripts/game.lua", line: 3, brief: true });
    assert.deepEqual(source, { first: 2, lines: rules.split("\n").slice(1, 4) });
  });
});

describe("what does not disturb the fight", () => {
  test("malformed messages", async () => {
    await zapEachSecond(1);
    const before = await hash();
    const texts = [
      "",
      "{",
      "[]",
      "7",
      "{}",
      '{"do":7}',
      "[".repeat(5000),
      `"${"x".repeat(100000)}"`,
      Buffer.from([255, 0, 1]),
    ];
    const requests = [
      { do: "dance" },
      { do: "walk", unit: 99, at: [1, 0] },
      { do: "walk", unit: MAGE, at: ["1", 0] },
      { do: "press", unit: MAGE, name: "Nothing", at: [0, 9] },
      { do: "press", unit: MAGE, name: "Main", at: [1e300, 0] },
      { do: "give", unit: MAGE, name: "Mark" },
      { do: "spawn", name: "Post", at: [0, 0], count: 1e6 },
      { do: "spawn", name: "Post", at: [0, 0], count: -1 },
      { do: "step", steps: 1e12 },
      { do: "seek", time: "then" },
      { do: "pace", speed: -1 },
      { do: "restart" },
      { do: "restart", name: "Nowhere" },
      { do: "explain", event: -5 },
      { do: "recording", name: "a", from: 1, to: 0 },
    ];
    for (const message of [...texts, ...requests.map((request) => JSON.stringify(request))])
      assert.equal(typeof (await tab.send(message))?.error, "string", String(message).slice(0, 80));
    assert.equal(await hash(), before);
  });

  test("a second tab that looks at everything and then drops", async () => {
    await tab.ask("walk", { unit: MAGE, at: [1, 0] });
    await zapEachSecond(1);
    const before = await hash();
    const second = await openTab(bench);
    for (const verb of ["catalogue", "frame", "inspect", "search", "timeline"])
      await second.ask(verb, { unit: MAGE, at: [1, 1] });
    second.socket.terminate();
    await once(second.socket, "close");
    await step(60);
    assert.equal(await mageX(), 8);
    await tab.ask("seek", { time: 1 });
    assert.equal(await hash(), before);
  });

  test("a tab that asks and never reads", async () => {
    const stalled = await openTab(bench);
    stalled.socket.pause();
    for (let i = 0; i < 20000; i++) stalled.socket.send('{"do":"catalogue"}');
    await zapEachSecond(3);
    assert.equal(await health(), 970);
    stalled.socket.terminate();
  });

  test("closing the tab whose key is down stops the walk", async () => {
    const second = await openTab(bench);
    await second.ask("walk", { unit: MAGE, at: [1, 0] });
    await step(30);
    const { version } = await tab.ask("frame");
    second.socket.close();
    await eventually(() => tab.ask("frame", { version }));
    await step(30);
    assert.equal(await mageX(), 2);
  });
});

describe("edits", () => {
  const SPIN = "for _ = 1, 8e6 do end";

  async function open(context, gameFiles) {
    const game = makeProject(gameFiles);
    const server = await startWorkbench(game);
    context.after(() => server.stop());
    const own = await openTab(server);
    await own.ask("pace", { paused: true });
    const newsCount = async () => (await own.ask("frame")).news_count;
    const hasEffect = async (name) => JSON.stringify(await own.ask("catalogue")).includes(name);
    return { game, own, newsCount, hasEffect };
  }

  test("a file that is emptied while a reload reads the project loses no unit", async (context) => {
    const spin = `${SPIN} require "game"`;
    const { game, own, hasEffect } = await open(context, { "scripts/slow.lua": spin, "game.lua": rules });
    const PATIENCE = 1000;
    // A file that stays empty for longer is meant to load so, and a busy machine may take that long.
    for (let round = 0, inTime = 0; inTime < 3; round++) {
      await own.ask("restart", { name: "Practice" });
      game.write("scripts/slow.lua", `${spin} -- ${round}`);
      await sleep(40);
      const emptied = performance.now();
      game.write("game.lua", "");
      await sleep(200);
      game.write("game.lua", `${rules}effect "Round${round}" {}\n`);
      const late = performance.now() - emptied > 0.9 * PATIENCE;
      await eventually(() => hasEffect(`Round${round}`));
      inTime += !late;
      if (!late) assert.equal((await own.ask("frame")).units.filter(([number]) => number === MAGE).length, 1);
    }
  });

  test("a file that is written without pause does not hold an edit back", async (context) => {
    const { game, hasEffect } = await open(context, { ...files, "scripts/slow.lua": `${SPIN} print ""` });
    game.write("scripts/extra.lua", 'effect "Extra" {}');
    const logging = setInterval(() => fs.appendFileSync(game.path("log.csv"), "1,2\n"), 25);
    await eventually(() => hasEffect("Extra")).finally(() => clearInterval(logging));
  });

  test("a folder that comes or goes is an edit only if it holds rules", async (context) => {
    const { game, newsCount, hasEffect } = await open(context, files);
    fs.mkdirSync(game.path("saves"));
    await sleep(200);
    fs.rmdirSync(game.path("saves"));
    await sleep(200);
    assert.equal(await newsCount(), 0);
    game.write("../more/extra.lua", 'effect "Extra" {}');
    fs.renameSync(game.path("../more"), game.path("scripts/more"));
    await eventually(() => hasEffect("Extra"));
    fs.renameSync(game.path("scripts/more"), game.path("../more"));
    await eventually(async () => !(await hasEffect("Extra")));
  });
});

describe("looking", () => {
  test("the inspector tells of tags, effects, terms and refusals", async () => {
    await tab.ask("apply", { unit: MAGE, name: "Mark" });
    await zap();
    await step(15);
    const mage = await tab.ask("inspect", { unit: MAGE, opened: ["Power"] });
    assert.deepEqual(
      mage.tags.map(({ tag, origin }) => [tag, origin]),
      [
        ["Kind.Duellist", "Mage"],
        ["Marked", "Mark"],
      ],
    );
    assert.deepEqual(
      mage.instances.map(({ name, remaining }) => [name, remaining]),
      [["Mark", 9.75]],
    );
    assert.deepEqual(
      mage.attributes[0].terms.map(({ kind, total }) => [kind, total]),
      [
        ["base", 10],
        ["add", 15],
      ],
    );
    const main = mage.abilities.find(({ slot }) => slot === "Main");
    assert.deepEqual([main.name, main.refusal, main.charges, main.cooldown_left], ["Zap", "cooldown", 0, 0.75]);
    assert.deepEqual(await zap(), { refused: "cooldown" });
  });

  test("a frame has each unit's bars, and a hitbox only while it strikes", async () => {
    await tab.ask("spawn", { name: "Golem", at: [10, 10] });
    const golem = async () => (await tab.ask("frame")).units.at(-1);
    await tab.ask("press", { unit: (await golem())[0], name: "Main", at: [10, 20] });
    assert.deepEqual((await golem()).slice(9), [1000, 250, [], []]);
    await step(90);
    assert.deepEqual((await golem()).at(-1), [[1000, 1200, 50, false, true]]);
    await step(60);
    assert.deepEqual((await golem()).at(-1), []);
  });

  test("the log keeps a proc under its cause, and filters by text, type and unit", async () => {
    await tab.ask("give", { unit: MAGE, name: "Echo" });
    await tab.ask("apply", { unit: POST, name: "Mark" });
    await zap();
    const chain = await tab.ask("search", { text: "echo", types: ["hit"] });
    const [shot, echo] = chain.filter(({ type }) => type === "hit");
    const rule = chain.find(({ id }) => id === echo.cause);
    assert.deepEqual([shot.amount, shot.weakened, echo.amount, rule.name, rule.cause], [20, true, 2, "Echo", shot.id]);
    assert.deepEqual(await tab.ask("search", { types: ["effect_applied"], unit: MAGE }), []);
    assert.deepEqual(await tab.ask("search", { text: "no such word" }), []);
    const { dealt, taken } = await tab.ask("timeline", { unit: POST });
    assert.deepEqual([dealt, taken], [[0], [22]]);
  });
});

describe("time", () => {
  test("every moment comes back as it was played, across a reload", async () => {
    await tab.ask("give", { unit: MAGE, name: "Dice" });
    const played = [];
    for (let second = 1; second <= 7; second++) {
      await zapEachSecond(1);
      if (second === 4) await save(rules.replace("base = 10", "base = 30"));
      played.push([second, await hash()]);
    }
    for (const [time, expected] of [...played].reverse()) {
      await tab.ask("seek", { time });
      assert.equal(await hash(), expected, `at ${time} s`);
    }
    await step(360);
    assert.equal(await hash(), played.at(-1)[1]);
  });

  test("the past takes no orders until play goes on from it", async () => {
    await zapEachSecond(3);
    await tab.ask("seek", { time: 1.5 });
    assert.match((await tab.attempt("despawn", { unit: POST })).error, /the past/);
    await tab.ask("branch");
    await step(120);
    assert.equal(await health(), 990);
    assert.equal((await tab.ask("search", { types: ["hit"] })).filter(({ type }) => type === "hit").length, 1);
  });

  test("what if plays the same inputs under the new rules, and changes nothing until it is kept", async () => {
    await zapEachSecond(3);
    await tab.ask("seek", { time: 1.5 });
    const news = await save(rules.replace("base = 10", "base = 25"));
    assert.match(news.changes[0].message, /"Power" changed/);
    const { before, after } = await tab.ask("what_if");
    assert.deepEqual([before.damage, after.damage, after.sources], [20, 50, { Mage: { Zap: 50 } }]);
    await tab.ask("seek", { time: 2.5 });
    assert.equal(await health(), 980);
    await tab.ask("seek", { time: 1.5 });
    await tab.ask("branch", { again: true });
    await step(90);
    assert.equal(await health(), 940);
  });

  test("only the last five minutes are kept", async () => {
    for (let minute = 0; minute < 7; minute++) await step(3600);
    const { start, head } = await tab.ask("frame");
    assert.deepEqual([start, head], [120, 420]);
    assert.deepEqual(await tab.ask("search"), []);
  });
});

describe("files", () => {
  test("a save is not written over without leave, and loads under edited rules", async () => {
    await zapEachSecond(1);
    assert.deepEqual(await tab.ask("save", { name: "one" }), { path: "saves/one.ohsave", exists: false });
    const first = fs.readFileSync(project.path("saves/one.ohsave"));
    await zapEachSecond(1);
    assert.equal((await tab.ask("save", { name: "one" })).exists, true);
    assert.deepEqual(fs.readFileSync(project.path("saves/one.ohsave")), first);
    assert.equal((await tab.ask("save", { name: "one", overwrite: true })).exists, false);
    assert.deepEqual(fs.readdirSync(project.path("saves")), ["one.ohsave"]);
    await zapEachSecond(1);
    await save(rules.replace("base = 10", "base = 25"));
    assert.equal((await tab.ask("load", { name: "one" })).loaded, true);
    await zapEachSecond(1);
    assert.equal(await health(), 955);
  });

  test("a write that fails leaves nothing behind", async () => {
    fs.mkdirSync(project.path("saves/taken.ohsave"), { recursive: true });
    const listed = fs.readdirSync(project.path("saves"));
    assert.match((await tab.attempt("save", { name: "taken", overwrite: true })).error, /cannot be written/);
    assert.deepEqual(fs.readdirSync(project.path("saves")), listed);
  });

  test("no name or link leads outside the project", async () => {
    await step(1);
    for (const name of ["../escaped", "a/b", "", ".hidden", "x".repeat(81)])
      for (const verb of ["save", "load"]) assert.match((await tab.attempt(verb, { name })).error, /a name has/);
    const outside = fs.mkdtempSync(`${project.around}/outside-`);
    fs.symlinkSync(outside, project.path("recordings"));
    assert.match((await tab.attempt("recording", { name: "a", from: 0, to: 1 })).error, /outside the project/);
    assert.deepEqual(fs.readdirSync(outside), []);
    fs.unlinkSync(project.path("recordings"));
  });

  test("a cut, damaged or newer save is refused with the reason, and the world stays", async () => {
    await tab.ask("save", { name: "sound" });
    const sound = fs.readFileSync(project.path("saves/sound.ohsave"));
    const changed = (offset) => sound.map((byte, index) => (index === offset ? byte + 1 : byte));
    await zapEachSecond(1);
    const before = await hash();
    const VERSION_OFFSET = 8;
    for (const [bytes, reason] of [
      [sound.subarray(0, sound.length - 9), /cut/],
      [changed(sound.length - 20), /damaged/],
      [changed(VERSION_OFFSET), /newer|later/],
    ]) {
      project.write("saves/bad.ohsave", bytes);
      const { loaded, notes } = await tab.ask("load", { name: "bad" });
      assert.equal(loaded, false);
      assert.match(notes[0].message, reason);
      assert.equal(await hash(), before);
    }
  });

  test("a recording replays, and a scenario passes until the rules change", async () => {
    await tab.ask("give", { unit: MAGE, name: "Dice" });
    await tab.ask("walk", { unit: MAGE, at: [0, 1] });
    await zapEachSecond(2);
    await save(rules.replace("base = 10", "base = 25"));
    await zapEachSecond(2);
    const recording = await tab.ask("recording", { name: "bout", from: 0, to: 4 });
    let scenario;
    await reloadedBy(async () => (scenario = await tab.ask("scenario", { name: "bout", from: 1.5, to: 4 })));
    for (const result of [run("replay", recording.path), run("test", scenario.path)])
      assert.equal(result.status, 0, result.stdout + result.stderr);
    await save(rules);
    assert.equal(run("test", scenario.path).status, 1);
  });
});

describe("a fight that runs away", () => {
  const errors = async () => JSON.stringify(await tab.ask("search", { text: "limit" }));
  const withSteps = (steps) =>
    rules.replace("wait(forever),", `self.owner:apply "Spore", wait(forever),`) +
    `effect "Spore" { duration = forever, stacking = "separate", steps = { ${steps} } }`;

  test("is paused where it passes a limit", async () => {
    await save(withSteps("wait(0.5), times(forever, { wait(1e-9) })"));
    await tab.ask("restart", { name: "Practice" });
    await step(600);
    assert.ok((await tab.ask("frame")).time < 1);
    assert.match(await errors(), /\(instants\)/);
  });

  test("says why its world was stopped, and can be started again", async () => {
    project.write("onhit.lua", 'project "Small" { limits = { world_bytes = 2e6 } }');
    await save(withSteps('times(forever, { wait(0.1), self.owner:apply "Spore" })'));
    await tab.ask("restart", { name: "Practice" });
    await step(600);
    assert.match(await errors(), /\(world_bytes\)/);
    await tab.ask("inspect", { unit: POST }).catch(() => {});
    await tab.ask("restart", { name: "Practice" });
    assert.equal(await health(), 1000);
  });
});
