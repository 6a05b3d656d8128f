import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import hooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

export default defineConfig(globalIgnores(["dist", "pkg", "test-results"]), {
  files: ["**/*.{ts,tsx}"],
  extends: [js.configs.recommended, typescript.configs.recommendedTypeChecked],
  plugins: { hooks },
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "hooks/rules-of-hooks": "error",
    "hooks/exhaustive-deps": "error",
    "no-restricted-syntax": [
      "error",
      {
        selector: ":matches(Identifier, JSXIdentifier)[name=/(inner|outer|Adjacent)HTML$/i]",
        message: "A link is somebody else's input: text must reach the page as text.",
      },
    ],
  },
});
