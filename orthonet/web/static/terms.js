// The terms of each screen, in a few words.
import { h } from "./dom.js";
import { catalogue } from "./study.js";

const TERMS = {
  stimuli: {
    Factor: "what the cells of a design differ in, such as frequency. For a column of text, put each level's name in its first box.",
    Control: "what the cells must not differ in, such as length.",
    Set: "words that are matched to each other, one from each cell.",
    Pseudohomophone: "a nonword that sounds like a word, such as rane.",
    d: "the difference between two means, in standard deviations.",
  },
  experiment: {
    List: "the trials that one participant gets. Participants take the lists in turn, so number them from 1.",
    "Latin square": "each participant sees each item once, and over the lists every item is in every condition.",
    JATOS: "a server that runs experiments online and keeps their data. Import the file from “Download for JATOS” there.",
    Filler: "an item that every list has, and that the analysis leaves out.",
    "Simulated participants": "made-up data, for trying your analysis first. They have only the effects that you give.",
    Power: "the chance that the analysis finds an effect of the size that you give, at p < .05.",
  },
  analyse: {
    Response: "what was measured, such as rt. Write log(rt) for its logarithm, or correct for accuracy.",
    "Keep only": "a column and a value, such as lexicality=word.",
    "Mixed model": "a regression that treats both the participants and the items as samples.",
    "Singular fit": "the data are too few for one of the random effects. The report gives the simpler model too.",
    "F1, F2 and min F′": "ANOVAs on the participants' means and on the items', and a test that combines them.",
  },
  models: {
    Model: "a network that has learnt to spell a language's words back. P and wordlikeness come from it.",
    "Error per letter": "how unsure it still is of each next letter. It falls towards 0.",
    Exact: "the share of strings that it spells back with no mistake. It should be high for words, and low for scrambled strings.",
  },
};

export function drawTerms(screen, only = null) {
  const measures = ["explore", "stimuli", "analyse"].includes(screen) ? catalogue.measures.filter((measure) => only?.includes(measure.name) ?? measure.numeric) : [];
  const terms = [...Object.entries(TERMS[screen] ?? {}), ...measures.map((measure) => [`${measure.title}: ${measure.name}`, `${measure.meaning}.`])];
  return h("details", {}, h("summary", {}, "What the terms mean"), h("dl", {}, terms.map(([term, text]) => [h("dt", {}, term), h("dd", {}, text)])));
}
