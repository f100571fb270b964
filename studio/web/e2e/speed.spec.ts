import { expect, test } from "./fixture";

const lamp = `states:
  Lit:
    tasks: [idle]
    transitions:
      - {if: now() > 5s, to: Dark}
  Dark:
    tasks:
      - wait_until: chance(0.1)
    when_done: Lit
`;

test("slow rows are marked while their tab is open, and are no problems", async ({ studio, page }) => {
  const asked: string[] = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => asked.push(String(payload))));
  await studio.open({ "lamp.tree.yaml": lamp });
  const marks = studio.canvas.getByRole("img", { name: "slow" });
  const tab = page.getByRole("tab", { name: "Slow rows" });
  const list = page.getByRole("tabpanel", { name: "Slow rows" });

  await expect.poll(() => asked.join()).toContain('"check"');
  expect(asked.join()).not.toContain('"speed"');
  await expect(marks).toHaveCount(0);

  await tab.click();
  await expect(list.getByRole("button")).toHaveText([/Every update.*random number/, /Stays awake.*reads the clock/]);
  await expect(studio.card("Dark").getByRole("img", { name: "slow" })).toHaveAttribute("title", /random number.*every/s);
  await expect(page.getByRole("tab", { name: "No problems" })).toBeVisible();

  await list.getByRole("button", { name: /reads the clock/ }).click();
  await expect(studio.selection).toContainText("use after, every or wait for time");

  await tab.click();
  await expect(page.getByRole("img", { name: "slow" })).toHaveCount(0);
  await expect(studio.selection).not.toContainText("reads the clock");
});

test("slow rows follow the text", async ({ studio, page }) => {
  await studio.open({ "lamp.tree.yaml": lamp });
  const list = page.getByRole("tabpanel", { name: "Slow rows" });
  await page.getByRole("tab", { name: "Slow rows" }).click();
  await expect(list).toContainText("reads the clock");

  studio.write("lamp.tree.yaml", lamp.replace("idle", "nothing"));
  await expect(list).toContainText("Correct the errors");
  await expect(page.getByRole("img", { name: "slow" })).toHaveCount(0);

  studio.write("lamp.tree.yaml", lamp.replace("if: now() > 5s", "after: 5s").replace("wait_until: chance(0.1)", "wait: 1s"));
  await expect(list).toContainText("No row takes an agent off the fast path");
});
