// One timed comparison by Docxodus's npm build, without the time that it takes to start.
import { readFileSync, writeFileSync } from 'node:fs';
import { docxDiffCompare, initialize } from 'docxodus/core';

const [before, after, out] = process.argv.slice(2);
await initialize();
const began = performance.now();
writeFileSync(out, await docxDiffCompare(readFileSync(before), readFileSync(after)));
console.log((performance.now() - began) / 1000, process.resourceUsage().maxRSS);
