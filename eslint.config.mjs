import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["orthonet/stimuli/trials/page/jspsych.js"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  {
    // These are written into one page, after jsPsych. JATOS adds its own script.
    files: ["orthonet/stimuli/trials/page/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: { initJsPsych: "readonly", jsPsychModule: "readonly", jatos: "readonly" },
    },
  },
];
