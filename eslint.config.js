import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["tools/workbench/page/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Scripts' text must stay text: build elements with h()." })),
      ],
    },
  },
  // Tests hand functions to the browser too.
  { files: ["tests/workbench/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
