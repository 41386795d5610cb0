import js from "@eslint/js";
import globals from "globals";

const parsesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment"];

export default [
  { ignores: [".tools/", "bin/", "dist/", "out/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "smart"],
      "prefer-const": "error",
      "no-var": "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-restricted-properties": [
        "error",
        ...parsesMarkup.map((property) => ({ property, message: "Users' text stays text: build elements with h()." })),
      ],
    },
  },
  { files: ["web/addin/**"], languageOptions: { globals: { Office: "readonly", Word: "readonly" } } },
  { files: ["e2e/**", "bench/**"], languageOptions: { globals: globals.node } },
];
