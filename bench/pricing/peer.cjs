// Times pricing4ts on each file named, in process and with parsing included,
// and prints one JSON line for each. Arguments: a budget in seconds, then files.
// It starts no further file once the budget is spent.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { PricingService, PricingOperation, retrievePricingFromPath } = require("pricing4ts/server");

/**
 * @param {string} file
 * @param {string} copy where to put the file, since pricing4ts rewrites what it loads
 * @param {(service: any) => Promise<number>} work
 */
async function timed(file, copy, work) {
  fs.copyFileSync(file, copy);
  const start = performance.now();
  const answer = await work(new PricingService(retrievePricingFromPath(copy))).catch(() => null);
  return { answer, seconds: (performance.now() - start) / 1000 };
}

async function main() {
  const [budget, ...files] = process.argv.slice(2);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "docket-peer-"));
  const copy = path.join(folder, "pricing.yml");
  for (const file of files) {
    if (process.uptime() > Number(budget)) break;
    const count = await timed(file, copy, async (service) => (await service.getConfigurationSpace()).length);
    const cheapest = await timed(file, copy, async (service) => {
      const result = await service.runPricingOperation(PricingOperation.CHEAPEST_SUBSCRIPTION);
      return Number(/Subscription cost = (\S+)/.exec(result.solution.output.default)?.[1]);
    });
    console.log(JSON.stringify({ file, count, cheapest }));
  }
  fs.rmSync(folder, { recursive: true });
}

main();
