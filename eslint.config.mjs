import js from "@eslint/js";
import globals from "globals";

export default [
  // jsPsych's own build, which ships unchanged.
  { ignores: ["orthonet/stimuli/trials/page/jspsych.js"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
