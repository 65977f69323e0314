import { dirname } from "node:path";
import { expect, test } from "@playwright/test";
import * as s from "./support.js";

/** One line a minute for five hours: a burst early on, three missing tables, and an error that goes on to the end. */
function service() {
  const message = (minute) => {
    if (minute === 0) return "LOG:  database system is ready to accept connections";
    if (minute >= 5 && minute < 40) return "ERROR:  cannot execute INSERT in a read-only transaction";
    if (minute >= 100 && minute < 104) return `ERROR:  relation "${["carts", "users", "carts", "items"][minute - 100]}" does not exist at character ${minute}`;
    return minute >= 200 && minute % 10 === 5 ? `ERROR:  ledger withdrew lease ${minute}` : "LOG:  checkpoint complete";
  };
  const time = (minute) => new Date(minute * 60_000).toISOString().slice(11, 19);
  return Array.from({ length: 300 }, (_, minute) => `2026-01-21 ${time(minute)} EST [7] ${message(minute)}\n`).join("");
}

const rows = (page) => page.locator(".inventory > ul > li");
const selected = (page) => page.locator(".log .selected .number");

async function openService(page) {
  const file = s.write(test.info().outputPath("db.log"), service());
  await s.open(page);
  await s.drop(page, file);
  await expect(s.verdict(page)).toContainText("It is up, with 3 problems, 1 still happening");
  return file;
}

test("a service's problems are counted, grouped and stepped through", async ({ page }) => {
  await openService(page);
  await expect(rows(page).locator("> .count")).toHaveText(["10×", "35×", "4×"]);
  await expect(rows(page).first()).toContainText("still happening · 2026-01-21 03:25:00 to 2026-01-21 04:55:00");
  await rows(page).last().getByRole("button", { name: "List all 3" }).click();
  await expect(rows(page).last().locator("li > .count")).toHaveText(["2×", "1×", "1×"]);

  await rows(page).last().getByRole("button", { name: "Step through 2 lines" }).click();
  await expect(page.locator(".viewer [role=status]")).toHaveText("2 of 300 lines match");
  await expect(selected(page)).toHaveText("101");
  await page.getByRole("button", { name: "Next match" }).click();
  await expect(selected(page)).toHaveText("103");

  await rows(page).first().getByRole("button", { name: "Step through 10 lines" }).click();
  await expect(page.locator(".viewer [role=status]")).toHaveText("10 of 300 lines match");
  // The finding's own line has its own mark.
  await expect(page.locator(".minimap .hit")).toHaveCount(9);
  await page.getByLabel("One problem").click();
  await expect(page.locator(".viewer [role=status]")).toHaveText("Lines: 300");
});

test("a dragged or typed range gives the report of --since and --until", async ({ page }) => {
  const file = await openService(page);
  await page.locator(".strip").scrollIntoViewIfNeeded();
  const { x, y, width } = await page.locator(".strip").boundingBox();
  await page.mouse.move(x + (2.5 * width) / 30, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + (1.5 * width) / 30, y + 90);
  await page.mouse.up();
  await expect(rows(page).locator("> .count")).toHaveText(["20×"]);
  await expect(page.getByLabel("Since")).toHaveValue("2026-01-21 00:10:00-05:00");

  await page.getByRole("button", { name: "Share" }).click();
  const saved = await s.download(page, "Save JSON", test.info().outputPath("report.json"));
  const range = ["--since", "2026-01-21 00:10-05:00", "--until", "2026-01-21 00:30-05:00"];
  expect(s.read(saved)).toBe(s.whyfail("--json", "--redact", ...range, "db.log", { cwd: dirname(file) }).stdout);
  await page.keyboard.press("Escape");

  const type = async (label, text) => {
    await page.getByLabel(label).fill(text);
    await page.keyboard.press("Enter");
  };
  await type("Since", "noon");
  await expect(page.getByRole("alert")).toContainText("Write a time such as");
  await type("Since", "2026-01-21T05:25Z");
  await expect(rows(page).locator("> .count")).toHaveText(["5×"]);
  await type("Until", "2026-01-21 00:26");
  await expect(page.getByRole("alert")).toContainText("ends before it begins");
  await page.getByRole("button", { name: "All times" }).click();
  await expect(rows(page)).toHaveCount(3);

  await type("Since", "2026-02-01");
  await expect(s.verdict(page)).toContainText("Nothing in this range of time");
  await page.getByRole("button", { name: "All times" }).click();
  await expect(rows(page)).toHaveCount(3);
});

test("each failed test has a jump, and one command reruns them", async ({ page }) => {
  const failed = ["a.py::test_one - assert 1 == 2", "a.py::test_two - KeyError: 'card'", "b.py::test_three - assert 3 == 4"];
  await s.open(page);
  await s.paste(page, `${s.steps(80)}${failed.map((line) => `FAILED ${line}\n`).join("")}=== 3 failed in 0.12s ===\n`);
  const list = page.locator(".inventory", { hasText: "3 failed tests in 2 files (pytest)" });
  await expect(list.locator("pre")).toHaveText("pytest a.py::test_one a.py::test_two b.py::test_three");
  await list.getByRole("button", { name: "List all 2" }).click();
  await list.locator(".evidence", { hasText: "test_three" }).getByRole("button").click();
  await expect(selected(page)).toHaveText("83");
});
