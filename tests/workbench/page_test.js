// The page in Chromium. Usage: node page_test.js ONHIT
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import {
  copySampleGame,
  eventually,
  launchBrowser,
  makeProject,
  openPage,
  openTab,
  pointAt,
  startWorkbench,
} from "./harness.js";
import { files, MAGE, rules } from "./small_game.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

async function play(project, encounter, actions) {
  const bench = await startWorkbench(project, encounter);
  const page = await openPage(browser, bench);
  const tab = await openTab(bench);
  const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  try {
    await actions({ page, tab, sees });
    assert.deepEqual(page.faults, []);
  } finally {
    await page.close();
    await bench.stop();
  }
}

// Targets that stand still, and a hero too slow to stray, however long the machine takes over a key.
const range = `unit "Straw" { extends = "Creature", team = "Monsters", attributes = { MaxHealth = 10 } }
unit "Oak" { extends = "Straw", attributes = { MaxHealth = 100000 } }
encounter "Range" {
  steps = {
    self.owner:spawn("Guardian", { team = "Heroes", items = { Rampage = 1 }, attributes = { MoveSpeed = 0.5 } }),
    self.owner:spawn("Straw", { team = "Monsters", at = { 6, -4, 0 } }),
    self.owner:spawn("Straw", { team = "Monsters", at = { 6, 4, 0 } }),
    self.owner:spawn("Oak", { team = "Monsters", at = { -6, 0, 0 } }),
    wait(forever),
  },
}`;

test("a designer fights, edits Rampage, breaks it, recovers, rewinds and asks why", async () => {
  const project = copySampleGame({ "scripts/range.lua": range });
  const rampage = "items/rampage.lua";
  project.edit(rampage, /duration = [\d.]+/, "duration = 600");
  await play(project, "Range", async ({ page, tab, sees }) => {
    const guardian = async () => (await tab.ask("frame")).units[0];
    const shoot = async (x, y) => {
      await sees(".slot:first-child", "ready");
      // In one go, since a button that stayed down would fire again.
      await page.mouse.click(...(await pointAt(page, x, y)));
    };

    await sees("#banner", "Ready");
    await page.keyboard.down("d");
    await eventually(async () => (await guardian())[4] > 20);
    await page.keyboard.up("d");
    await page.keyboard.down("a");
    await eventually(async () => (await guardian())[4] < 0);
    await page.keyboard.up("a");

    await shoot(6, -4);
    await sees("#log-rows", "Straw#3 dies");
    await shoot(6, 4);
    await sees("#inspector .effect", "RampageBuff ×2");
    await shoot(-6, 0);
    await sees("#log-rows", "hits Oak#5 for 36.3");

    project.edit(rampage, "1.21", "2.5");
    await sees("#toasts", 'effect "RampageBuff" changed');
    await shoot(-6, 0);
    await sees("#log-rows", "hits Oak#5 for 75");
    await sees("#inspector .effect", "RampageBuff ×2");

    project.edit(rampage, "duration", "durration");
    await sees("#problems", "did you mean 'duration'");
    await sees("#problems .marked", "durration = 600");
    await shoot(-6, 0);
    await page.locator("button.event", { hasText: "Oak#5 for 75" }).nth(1).waitFor();

    project.write(rampage, project.read(rampage).replace("durration", "duration").replace("2.5", "3"));
    await page.locator("#problems").waitFor({ state: "hidden" });
    await shoot(-6, 0);
    await sees("#log-rows", "hits Oak#5 for 90");

    const timeline = await page.locator("#timeline").boundingBox();
    await page.mouse.move(timeline.x + timeline.width - 20, timeline.y + 40);
    await page.mouse.down();
    await page.mouse.move(timeline.x + 20, timeline.y + 40, { steps: 4 });
    await page.mouse.up();
    await sees("#clock", /^0:00\.00/);
    await sees("#banner", "Rewound");
    await page.locator("#inspector .effect", { hasText: "RampageBuff" }).waitFor({ state: "detached" });

    await page.click("#what-if");
    // 30 and 33 for the kills, then 36.3, 75, 75 and 90 as played, or four of 90.
    await sees("#sheet tr", /^Damage339\.3423\+83\.7/);

    // The log's rows are reused as it catches up, so a click before then could land on another hit.
    await page.locator("button.event", { hasText: "hits Oak#5" }).first().waitFor({ state: "detached" });
    await page.click("#live");
    await sees("#log-rows", "hits Oak#5 for 90");
    await page.locator("button.event", { hasText: "for 36.3" }).click();
    const line =
      project
        .read(rampage)
        .split("\n")
        .findIndex((text) => text.includes("hit:scale")) + 1;
    await sees("#sheet tr", new RegExp(`× 1\\.21.*36\\.3.*RampageBuff.*${rampage}:${line}$`));
    await page.getByRole("button", { name: `${rampage}:${line}` }).click();
    await sees("dialog .marked", "hit:scale");
  });
});

test("another game's slots aim, confirm, hold and refuse, and its world is added to and saved", async () => {
  const project = makeProject(files);
  await play(project, "Practice", async ({ page, tab, sees }) => {
    const add = async (name) => {
      await page.keyboard.press("b");
      await page.getByRole("searchbox", { name: "Search" }).fill(name);
      await page.keyboard.press("Enter");
    };
    await sees(".slot", "Snare");
    await pointAt(page, -9, 0);
    await page.mouse.down({ button: "right" });
    await page.mouse.up({ button: "right" });
    await sees(".slot.casting", "out of range");
    await page.mouse.down();
    await page.mouse.up();
    await sees("#refusal", "Snare: out of range");
    await pointAt(page, -3, 0);
    await sees(".slot.casting", "click to confirm");
    await page.mouse.down();
    await page.mouse.up();
    const [name, , x] = await eventually(async () => (await tab.ask("frame")).placed[0]);
    assert.deepEqual([name, Math.round(x / 100)], ["Tar", -3]);

    await add("gath");
    await sees(".slot", "Gather");
    await page.keyboard.down("q");
    await sees(".slot.casting", "Gather");
    await page.keyboard.up("q");
    await sees("#log-rows", "for 77");

    await add("mark");
    await sees("#inspector", "Markedfrom Mark");
    await page.keyboard.press("Space");
    await page.getByRole("tab", { name: "Attributes" }).click();
    await page.getByRole("button", { name: "Power" }).click();
    await sees("#inspector tr", /\+ 5.*15.*Mark/);
    await add("post");
    await eventually(async () => (await tab.ask("frame")).units.length === 3);
    await page.getByRole("button", { name: "Leave to AI" }).click();
    await eventually(async () => !(await tab.ask("inspect", { unit: MAGE })).controlled);

    project.write("saves/practice.ohsave", "precious");
    await page.click("#save");
    await page.getByRole("button", { name: "Write" }).click();
    await sees("dialog", "saves/practice.ohsave already exists");
    assert.equal(project.read("saves/practice.ohsave"), "precious");
    await page.getByRole("button", { name: "Replace it" }).click();
    await sees("#toasts", "Wrote saves/practice.ohsave");
    await page.click("#load");
    await page.getByRole("button", { name: "practice" }).click();
    await sees("#toasts", "Loaded practice");
    assert.ok(fs.statSync(project.path("saves/practice.ohsave")).size > "precious".length);
  });
});

test("scripts' text is shown as text", async () => {
  const markup = "<b class=injected>bold</b>";
  const loud = `item "Loud" { description = "${markup}", OnApply = function() print("${markup}") error("${markup}") end }`;
  const project = makeProject({
    "onhit.lua": `project "${markup}" {}`,
    "scripts/game.lua": `${rules.replace('"Blue"', `"${markup}"`)}${loud}`,
  });
  await play(project, "Practice", async ({ page, sees }) => {
    await sees("#project", markup);
    await sees("#inspector", markup);
    await page.keyboard.press("b");
    await page.locator("dialog button", { hasText: markup }).click();
    await sees("#log-rows", markup);
    await sees("#problems p", markup);
    await sees("#problems .marked", markup);
    project.write("scripts/bad.lua", markup);
    await sees("#problems", "That edit did not load");
    await sees("#problems .marked", markup);
    assert.equal(await page.locator(".injected").count(), 0);
  });
});
