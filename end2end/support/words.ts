// The product's own Fluent messages, so that one test runs in either language.

import { readdirSync, readFileSync } from "node:fs";
import { FluentBundle, FluentResource, type FluentVariable } from "@fluent/bundle";

export type Translate = (key: string, args?: Record<string, FluentVariable>) => string;

export function wordsOf(language: string): Translate {
  const bundle = new FluentBundle(language, { useIsolating: false });
  for (const side of ["page", "server"]) {
    const directory = new URL(`../../locales/${side}/${language}/`, import.meta.url);
    for (const file of readdirSync(directory)) {
      bundle.addResource(new FluentResource(readFileSync(new URL(file, directory), "utf8")));
    }
  }
  return (key, args) => {
    const pattern = bundle.getMessage(key)?.value;
    if (!pattern) throw new Error(`There is no message "${key}" in ${language}.`);
    return bundle.formatPattern(pattern, args);
  };
}
