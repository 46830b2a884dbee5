// Measures the figures in docs/workbench.md. Usage: node tests/workbench/measure.js build/onhit [edit] [crowd] [hour]
import fs from "node:fs";
import os from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { copySampleGame, launchBrowser, openPage, openTab, startWorkbench } from "./harness.js";

// Nobody dies, so the load stays the same throughout.
const crowds = `unit "Brawler" { extends = "Thrall", attributes = { MaxHealth = 1e9 } }
unit "Caster" { extends = "Acolyte", attributes = { MaxHealth = 1e9 } }
local function crowd(size)
  return function(self)
    for i = 0, size - 1 do
      local at = { 1.8 * (i % 25) - 22, 1.3 * (i // 25) - 12, 0 }
      self.owner:spawn(i % 5 == 4 and "Caster" or "Brawler", { team = i % 2 == 0 and "Red" or "Blue", at = at })
    end
  end
end
encounter "Crowd50" { steps = { crowd(50), wait(forever) } }
encounter "Crowd500" { steps = { crowd(500), wait(forever) } }`;

const now = () => performance.timeOrigin + performance.now();

function spread(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (part) => sorted[Math.ceil(part * sorted.length) - 1].toFixed(1);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms`;
}

async function withFight(encounter, measure) {
  const project = copySampleGame({ "scripts/crowds.lua": crowds });
  const bench = await startWorkbench(project, encounter);
  const tab = await openTab(bench);
  await tab.ask("leave");
  await measure({ project, bench, tab });
  await bench.stop();
}

function withPage(encounter, measure) {
  return withFight(encounter, async (fight) => {
    const browser = await launchBrowser();
    const page = await openPage(browser, fight.bench);
    await fight.tab.ask("pace", { paused: false });
    await sleep(2000);
    await measure({ ...fight, page });
    await browser.close();
  });
}

/** From just before the file is written until the frame after the one in which the page tells of the change. */
function edit() {
  return withPage("Gauntlet", async ({ project, page }) => {
    await page.evaluate(() => {
      const note = () => console.info(performance.timeOrigin + performance.now());
      const afterPaint = () => requestAnimationFrame(() => setTimeout(note));
      const observer = new MutationObserver(
        (changes) => changes.some(({ addedNodes }) => addedNodes.length) && afterPaint(),
      );
      observer.observe(document.getElementById("toasts"), { childList: true });
    });
    const delays = [];
    for (let i = 0; i < 40; i++) {
      const shown = page.waitForEvent("console");
      await sleep(300);
      const began = now();
      project.edit("items/rampage.lua", /duration = [\d.]+/, `duration = ${10 + i}`);
      delays.push(Number((await shown).text()) - began);
    }
    console.log(`edit to screen, ${delays.length} edits: ${spread(delays)}`);
  });
}

/** Counts the frames that show a new state of the fight, not those that the browser merely offers. */
function crowd() {
  return withPage("Crowd500", async ({ page }) => {
    const { gaps, seconds, played, units } = await page.evaluate(async () => {
      const { state } = await import("/state.js");
      const gaps = [];
      const [began, first] = [await new Promise(requestAnimationFrame), state.frame];
      for (let last = began, shown = first; last - began < 15_000;) {
        const time = await new Promise(requestAnimationFrame);
        if (state.frame.time === shown.time) continue;
        gaps.push(time - last);
        [last, shown] = [time, state.frame];
      }
      return {
        gaps,
        seconds: (performance.now() - began) / 1000,
        played: state.frame.time - first.time,
        units: state.units.size,
      };
    });
    const pace = `game time ran at ${((100 * played) / seconds).toFixed(0)}% of real time`;
    console.log(
      `${units} units: ${(gaps.length / seconds).toFixed(1)} frames a second; gaps: ${spread(gaps)}; ${pace}`,
    );
  });
}

/** The player aims ten times a second, and a script is saved each minute. */
function hour() {
  return withFight("Crowd50", async ({ project, bench, tab }) => {
    const resident = () => /VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${bench.pid}/status`, "utf8"))[1] / 1024;
    const sizes = [];
    for (let minute = 1; minute <= 60; minute++) {
      project.edit("items/rampage.lua", /duration = [\d.]+/, `duration = ${10 + minute}`);
      const tenths = Array.from({ length: 600 }, (_, i) => [
        tab.ask("aim", { unit: 2, at: [i, 0] }),
        tab.ask("step", { steps: 6 }),
      ]);
      await Promise.all(tenths.flat());
      if (minute % 10 === 0) sizes.push(`${resident().toFixed(0)} MB at ${minute} min`);
    }
    console.log(`the server's memory with 50 units: ${sizes.join(", ")}`);
  });
}

const measures = { edit, crowd, hour };
console.log(`${os.cpus().length} cores, ${os.cpus()[0].model}; load ${os.loadavg()[0].toFixed(1)} before starting`);
for (const name of process.argv.length > 3 ? process.argv.slice(3) : Object.keys(measures)) await measures[name]();
