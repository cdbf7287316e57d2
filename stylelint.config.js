// Holds a television's style sheets to the `browserslist` in package.json. Biome does all other linting.

export default {
  plugins: ["stylelint-no-unsupported-browser-features"],
  rules: {
    "plugin/no-unsupported-browser-features": [true, { ignorePartialSupport: true }],
    // The plugin doesn't know these.
    "property-disallowed-list": [
      "aspect-ratio",
      /^inset/,
      "rotate",
      "scale",
      "translate",
      /^(margin|padding)-(block|inline)$/,
    ],
    "selector-pseudo-class-disallowed-list": ["is", "where"],
  },
};
