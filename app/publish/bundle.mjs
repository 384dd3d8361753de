// Bundles scripts and styles: node bundle.mjs ESBUILD_FOLDER, with further options as JSON on standard input.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const esbuild = createRequire(import.meta.url)(process.argv[2]);
await esbuild
  .build({
    bundle: true,
    format: "esm",
    charset: "utf8",
    // Names stay, so that an error's trace can be read. licences.txt holds the notices.
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: "none",
    loader: { ".woff2": "file" },
    external: ["*.woff", "*.ttf"], // KaTeX's fonts for browsers too old to run Python
    assetNames: "fonts/[name].[hash]",
    ...JSON.parse(readFileSync(0, "utf8")),
  })
  .catch(() => (process.exitCode = 1)); // esbuild has printed the cause
