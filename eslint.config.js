// Holds a television's scripts to the `browserslist` in package.json. Biome does all other linting.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import compat from "eslint-plugin-compat";
import esX from "eslint-plugin-es-x";

// A set's loop also visits what is added during it.
const modules = new Set(["service/static/js/television.js", "service/static/js/old-browsers.js"]);
for (const module of modules) {
  const imports = readFileSync(module, "utf8").matchAll(/^(?:import|export|\}) .*"(\..*)";$/gm);
  for (const [, path] of imports) modules.add(join(dirname(module), path));
}

const es2019 = ["flat/restrict-to-es2019", "flat/restrict-to-es2019-intl-api"].map((name) => esX.configs[name].rules);
// Chromium had the first three early. By name alone, an array's `map` is an iterator's, and a field `at` is a method.
const ALLOWED = /class-instance-fields|numeric-separators|intl-listformat|iterator-prototype|prototype-at$/;
const esRules = Object.entries(Object.assign({}, ...es2019)).filter(([rule]) => !ALLOWED.test(rule));

// The two plugins don't know an element's methods, or a function's options.
const LATER_METHODS = ["replaceChildren", "checkVisibility", "getAnimations", "showPopover", "throwIfAborted"];
const SIGNAL_OPTION =
  "CallExpression:has(> [property.name=addEventListener], > [name=addEventListener]) > * > [key.name=signal]";

export default [
  { ignores: ["**/*.{js,mjs,cjs}", ".*/", ...[...modules].map((module) => `!${module}`)] },
  {
    plugins: { compat, "es-x": esX },
    // The wake lock is used only where there is one.
    settings: { "es-x": { aggressive: true }, polyfills: ["navigator.wakeLock"] },
    rules: {
      ...Object.fromEntries(esRules),
      "compat/compat": "error",
      "no-restricted-properties": ["error", ...LATER_METHODS.map((property) => ({ property }))],
      "no-restricted-syntax": [
        "error",
        { selector: "CallExpression[callee.property.name=at]", message: "Use an index." },
        { selector: SIGNAL_OPTION, message: "Use `listen` from events.js." },
      ],
    },
  },
];
