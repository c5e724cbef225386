// Reads a JSON list of formulas, and prints those that MathJax 3 refuses with its default packages.
const formulas = JSON.parse(require("fs").readFileSync(0, "utf8"));
const config = {
  loader: { load: ["input/tex"] },
  tex: {
    packages: { "[-]": ["noundefined"] }, // which would print an unknown command in red
    formatError: (_, error) => { throw error; },
  },
};
require("mathjax-full/es5/node-main.js").init(config).then(async (MathJax) => {
  const faults = [];
  for (const tex of formulas) {
    await MathJax.tex2mmlPromise(tex).catch((error) => faults.push([tex, error.message]));
  }
  console.log(JSON.stringify(faults));
});
