"""Trial lists for PsychoPy and jsPsych."""
